#include "core/experiment/former_defaults.h"

#include "core/experiment/schema.h"

namespace deme::input {

const std::vector<FormerDefault>& FormerDefaults() {
  static const std::vector<FormerDefault> all = [] {
    std::vector<FormerDefault> found;
    for (const KeyInfo& info : ExperimentKeys()) {
      if (info.formerly.empty()) continue;
      const KeyPath key = KeyPath::Known(info.path);
      found.push_back({key, ReadValue(Node::Literal(info.formerly), key.field(), "").value()});
    }
    return found;
  }();
  return all;
}

}  // namespace deme::input
