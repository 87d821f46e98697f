#include "core/experiment/key_needs.h"

#include "absl/strings/str_split.h"

namespace deme::input {

bool IsAmong(const KeyPath& key, std::string_view names) {
  std::string path;
  for (const Step& step : std::span(key.steps()).subspan(1)) path += NameOf(step.field) + ".";
  for (const auto name : absl::StrSplit(absl::string_view(names.data(), names.size()), ' ')) {
    if (path.starts_with(absl::StrCat(name, "."))) return true;
  }
  return false;
}

}  // namespace deme::input
