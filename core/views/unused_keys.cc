#include "core/views/unused_keys.h"

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/experiment/key_path.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/schema.h"
#include "core/experiment/settings.h"
#include "core/views/limits.h"

namespace deme::views {

std::vector<std::string> KeysWithoutUse(const Design& design) {
  if (design.experiment().has_optimize() || design.conditions() > kMaxConditionsForKeys) return {};
  std::vector<input::KeyPath> keys;
  for (const KeyInfo& info : ExperimentKeys()) {
    const std::string path = absl::StrReplaceAll(info.path, {{".<n>", ""}});
    if (!path.starts_with(design.model().name + ".") || absl::StrContains(path, '<')) continue;
    const input::KeyPath key = input::KeyPath::Known(path);
    const bool is_single =
        key.shape() == input::Shape::kValue || key.shape() == input::Shape::kFile;
    if (is_single) keys.push_back(key);
  }
  for (int64_t condition = 0; condition < design.conditions(); ++condition) {
    const auto settings = design.SharedSettings(condition);
    if (!settings.ok()) return {};
    std::erase_if(keys, [&](const input::KeyPath& key) {
      return design.model().schema.WhyUnused(key, SettingsIn(**settings)).empty();
    });
  }
  std::vector<std::string> paths;
  paths.reserve(keys.size());
  for (const input::KeyPath& key : keys) paths.push_back(key.text());
  return paths;
}

}  // namespace deme::views
