#include "core/models/creatures/files/schema.h"

namespace deme {

const ModelSchema& CreaturesSchema() {
  static const ModelSchema schema;
  return schema;
}

}  // namespace deme
