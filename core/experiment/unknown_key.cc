#include "core/experiment/unknown_key.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/schema.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

std::string LastPart(const std::string& path) { return path.substr(path.rfind('.') + 1); }

// A key that is out of place is one of the same model or section, or one of the top.
std::vector<std::string> KeysAround(const KeyPath& section, const Model* subject) {
  const std::string outermost = section.text().substr(0, section.text().find('.')) + ".";
  std::vector<std::string> paths;
  for (const KeyInfo& key : ExperimentKeys()) {
    if (section.steps().empty() || key.path.starts_with(outermost) ||
        !absl::StrContains(key.path, '.'))
      paths.push_back(key.path);
  }
  for (const Model* other : AllModels()) {
    if (subject == nullptr || other == subject || other->wraps_another) continue;
    std::erase_if(paths,
                  [&](const std::string& path) { return path.starts_with(other->name + "."); });
  }
  return paths;
}

}  // namespace

std::string UnknownKey(const std::string& name, const KeyPath& section, const Model* subject) {
  const auto* type =
      section.steps().empty() ? v1::Experiment::descriptor() : section.field()->message_type();
  std::vector<std::string> names;
  for (const Field* field : KeysOf(type)) names.push_back(NameOf(field));
  std::vector<std::string> elsewhere = KeysAround(section, subject);
  std::vector<std::string> other_names(elsewhere.size());
  std::ranges::transform(elsewhere, other_names.begin(), LastPart);
  const std::string meant = Nearest(name, names).empty() ? Nearest(name, other_names) : name;
  std::erase_if(elsewhere, [&](const std::string& path) { return LastPart(path) != meant; });
  if (elsewhere.empty()) return Unknown("key", name, names);
  return absl::StrCat("unknown key here; did you mean ", ListOf(elsewhere, "or"), "?");
}

}  // namespace deme::input
