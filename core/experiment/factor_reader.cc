#include "core/experiment/factor_reader.h"

#include <cmath>
#include <string>
#include <vector>

#include "core/experiment/value.h"

namespace deme::input {

absl::Status ReadFactorOptions(const KeyPath& key, const Node& node, bool is_searched,
                               v1::Sample::Factor& factor) {
  if (!node.is_mapping()) return absl::OkStatus();
  std::vector<std::string> names = {"from", "to", "scale", "whole", "choices"};
  if (is_searched) names.emplace_back("size");
  DEME_RETURN_IF_ERROR(CheckKeys(node, key.text(), names));
  for (const char* name : {"scale", "whole", "size"}) {
    if (node.Find(name) == nullptr) continue;
    const Field* field = v1::Sample::Factor::descriptor()->FindFieldByName(name);
    DEME_ASSIGN_OR_RETURN(const Value value,
                          ReadValue(*node.Find(name), field, JoinKey(key.text(), name)));
    SetValue(factor, field, value);
  }
  if (factor.scale() == v1::Sample::Factor::LINEAR) factor.clear_scale();
  if (factor.has_size() && !HoldsAnyValue(key.field())) {
    return node.place.Error(key.text(), "is one number, so it has no `size`");
  }
  if (factor.has_whole() && !factor.whole() && IsWholeNumber(key.field())) {
    return node.place.Error(key.text(), "takes only whole numbers");
  }
  return absl::OkStatus();
}

absl::Status CheckRange(const Node& node, bool is_whole, const v1::Sample::Factor& factor) {
  const auto refuse = [&](const char* cause) { return node.place.Error(factor.name(), cause); };
  if (factor.from() >= factor.to()) return refuse("`from` must be less than `to`");
  if (std::isinf(factor.to() - factor.from())) return refuse("the range is too wide");
  if (is_whole &&
      (factor.from() != std::floor(factor.from()) || factor.to() != std::floor(factor.to()))) {
    return refuse("with `whole`, `from` and `to` must be whole numbers");
  }
  if (factor.scale() != v1::Sample::Factor::LOG) return absl::OkStatus();
  if (factor.from() <= 0) return refuse("with `scale: log`, `from` must be above 0");
  return factor.to() / factor.from() > 1e300 ? refuse("the range is too wide") : absl::OkStatus();
}

}  // namespace deme::input
