#include "core/models/ecosystem/files/schema.h"

namespace deme {

const ModelSchema& EcosystemSchema() {
  static const ModelSchema schema;
  return schema;
}

}  // namespace deme
