#include "core/optimize/schema.h"

#include "core/experiment/key_needs.h"

namespace deme::optimize {
namespace {

class Schema final : public ModelSchema {
 public:
  Schema() : ModelSchema("generations") {}

  std::string WhyUnused(const input::KeyPath& key, const Message& settings) const override {
    const bool is_cma_es =
        static_cast<const v1::Optimize&>(settings).algorithm() == v1::Optimize::CMA_ES;
    if (is_cma_es || !input::IsAmong(key, "step_size separable")) return "";
    return "it is only for `algorithm: cma_es`";
  }
};

}  // namespace

const ModelSchema& SearchSchema() {
  static const Schema schema;
  return schema;
}

}  // namespace deme::optimize
