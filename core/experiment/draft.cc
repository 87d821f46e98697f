#include "core/experiment/draft.h"

#include <algorithm>
#include <set>

#include "core/base/refusal.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/settings.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

class PartsDraft final : public Draft {
 public:
  PartsDraft(const Loaders& loaders, Design::Parts& parts) : loaders_(loaders), parts_(parts) {}

  Message& settings() override { return MutableSettingsIn(parts_.experiment); }

  std::vector<Given> ValuesOf(const std::string& key) const override {
    const KeyPath path = KeyPath::Known(FullKey(key));
    std::vector<Given> values;
    std::set<Value> seen;
    // Gives whether the setting has a say in the key.
    const auto add = [&](const Setting& setting) {
      const auto change = std::ranges::find(setting.changes, path, &Change::key);
      if (change == setting.changes.end()) return false;
      const auto* value = std::get_if<Value>(&change->edit);
      if (value != nullptr && seen.insert(*value).second) values.push_back({*value, change->place});
      return true;
    };
    bool is_inherited = parts_.listed.empty();
    for (const std::vector<Setting>& listed : parts_.listed) {
      if (std::ranges::count_if(listed, add) == 0) is_inherited = true;
    }
    for (const Axis& axis : parts_.axes) {
      if (std::ranges::count_if(axis.values, add) == axis.size()) is_inherited = false;
    }
    for (const std::vector<Factor>* factors : {&parts_.factors, &parts_.searched}) {
      for (const Factor& factor : *factors) std::ranges::for_each(factor.choices, add);
    }
    const std::optional<Value> base = ValueAt(path, parts_.experiment);
    if (is_inherited && base && !seen.contains(*base)) values.push_back({*base, PlaceOf(key)});
    return values;
  }

  Place PlaceOf(const std::string& key) const override {
    return parts_.places.Nearest(FullKey(key));
  }

  absl::StatusOr<std::string> Load(const std::string& path, const std::string& key) const override {
    const bool is_in_file =
        loaders_.for_experiment && parts_.places.Has(FullKey(key)) && !IsOverride(PlaceOf(key));
    const FileLoader& load = is_in_file ? loaders_.for_experiment : loaders_.for_overrides;
    if (load) return load(path);
    return Refusal("the file ", Quote(path), " cannot be opened from here");
  }

 private:
  std::string FullKey(const std::string& key) const {
    return JoinKey(SubjectOf(parts_.experiment).name, key);
  }

  const Loaders& loaders_;
  Design::Parts& parts_;
};

}  // namespace

absl::Status LoadModelFiles(const Loaders& loaders, Design::Parts& parts) {
  PartsDraft draft(loaders, parts);
  return SubjectOf(parts.experiment).schema.LoadFiles(draft);
}

}  // namespace deme::input
