#include "core/experiment/unused_keys.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/experiment/binder.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/former_defaults.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/settings.h"
#include "core/math/random.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

// Enough that a key which one condition in fifty uses is as good as never missed.
constexpr int64_t kFewestLooks = 2048;
// In each condition of a search.
constexpr int kCandidatesTried = 128;

bool GivesSomething(const Change& change) {
  const auto* file = std::get_if<Change::File>(&change.edit);
  return file != nullptr ? (*file)->ByteSizeLong() > 0 : std::holds_alternative<Value>(change.edit);
}

// Each key starts as a suspect, and is cleared by the first condition that uses it.
class Suspects {
 public:
  Suspects(const Design::Parts& parts, const std::vector<Change>& changes) : parts_(parts) {
    FillDefaults(defaults_);
    Apply({KeyPath::Known(SubjectOf(parts.experiment).name), {}, Change::Touch()}, defaults_)
        .IgnoreError();
    AddBase(changes);
    for (const std::vector<Setting>& settings : parts.listed) AddVaried(settings);
    for (const Axis& axis : parts.axes) {
      AddVaried(axis.values);
      if (axis.range) AddVaried({axis.At(0)});
    }
    for (const Factor& factor : parts.factors) Add({factor.key, factor.place, true}, everywhere_);
    for (const Factor& factor : parts.searched) Add({factor.key, factor.place, true}, everywhere_);
  }

  std::vector<UnusedKey> Unused() && {
    for (const int64_t condition : ConditionsToTry(parts_, kFewestLooks)) {
      if (is_done()) break;
      Look(condition);
    }
    for (const ByKey* suspects : {&everywhere_, &where_set_}) {
      for (const auto& [text, suspect] : *suspects) {
        if (!suspect.cause.empty()) unused_.push_back(suspect);
      }
    }
    return std::move(unused_);
  }

 private:
  using ByKey = std::map<std::string, UnusedKey>;

  bool is_done() const { return everywhere_.empty() && where_set_.empty(); }

  bool IsDefault(const Change& change) const {
    const auto* value = std::get_if<Value>(&change.edit);
    if (value == nullptr) return false;
    const auto was_default = [&](const FormerDefault& former) {
      return former.key == change.key && former.value == *value;
    };
    return *value == ValueAt(change.key, defaults_).value_or(DefaultValue(change.key.field())) ||
           std::ranges::any_of(FormerDefaults(), was_default);
  }

  void AddBase(const std::vector<Change>& changes) {
    std::set<std::string> in_file = parts_.held;
    std::map<std::string, const Change*> standing;
    for (const Change& change : changes) {
      if (std::holds_alternative<Change::Touch>(change.edit)) continue;
      if (IsOverride(change.place)) {
        std::erase_if(standing, [&](const auto& old) {
          return old.second->key.Overlaps(change.key) &&
                 old.second->key.steps().size() >= change.key.steps().size();
        });
      } else {
        in_file.insert(change.key.text());
        NoteNames(change.key);
      }
      if (GivesSomething(change)) standing[change.key.text()] = &change;
    }
    // A complete experiment has in each item of a list what a file gave once for them all.
    std::map<std::pair<std::string, Value>, int> items_alike;
    for (const auto& [text, change] : standing) {
      if (const auto* value = std::get_if<Value>(&change->edit))
        ++items_alike[{change->key.OfEveryItem().text(), *value}];
    }
    for (const auto& [text, change] : standing) {
      const auto* value = std::get_if<Value>(&change->edit);
      const KeyPath every = change->key.OfEveryItem();
      const bool is_shared = value != nullptr && items_alike[{every.text(), *value}] > 1;
      const auto overlaps = [&key = change->key](const KeyPath& own) { return own.Overlaps(key); };
      // An override to the default is the way to take back what the file says.
      const bool is_new_override = IsOverride(change->place) && !in_file.contains(text);
      const bool is_choice =
          !IsDefault(*change) &&
          (IsOverride(change->place) || !SchemaOf(change->key.field()).MayStandUnused(change->key));
      if ((is_new_override || is_choice) && std::ranges::none_of(parts_.column_keys, overlaps))
        Add({is_shared ? every : change->key, change->place}, everywhere_);
    }
  }

  void NoteNames(const KeyPath& key) {
    for (const Step& step : key.steps()) {
      if (!step.name.empty() && RulesOfMapping(step.field).is_closed)
        listed_names_[step.field].push_back(step.name);
    }
  }

  void AddVaried(const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) {
      for (const Change& change : setting.changes) {
        if (GivesSomething(change) && varied_.insert(change.key.text()).second)
          Add({change.key, change.place, true}, where_set_);
      }
    }
  }

  void Add(UnusedKey suspect, ByKey& suspects) {
    for (const Step& step : suspect.key.steps()) {
      const auto listed = listed_names_.find(step.field);
      if (listed == listed_names_.end() || std::ranges::count(listed->second, step.name) > 0)
        continue;
      suspect.cause = absl::StrCat(Unknown("name", step.name, listed->second),
                                   " (a new one must first be listed under `", NameOf(step.field),
                                   "` in the experiment)");
      return unused_.push_back(std::move(suspect));
    }
    suspects.insert_or_assign(suspect.key.text(), suspect);
  }

  void Look(int64_t condition) {
    std::vector<std::string> set_here;
    for (const Setting& setting : parts_.SettingsOf(condition)) {
      for (const Change& change : setting.changes) {
        if (where_set_.contains(change.key.text())) set_here.push_back(change.key.text());
      }
    }
    if (set_here.empty() && everywhere_.empty()) return;
    const auto built = parts_.Built(condition);
    if (!built.ok()) return;
    if (parts_.searched.empty()) return Look(**built, set_here);
    v1::Model candidate = **built;
    for (int i = 0; i < kCandidatesTried && !is_done(); ++i) {
      if (ApplyAll(RandomCorner(), candidate).ok()) Look(candidate, set_here);
    }
  }

  // A search's candidates never have the settings that it starts from.
  std::vector<Setting> RandomCorner() {
    std::vector<Setting> corner;
    for (const Factor& factor : parts_.searched) {
      const v1::Sample::Factor& range =
          parts_.experiment.optimize().factors(static_cast<int>(corner.size()));
      const double end = random_.Below(2) == 0 ? range.from() : range.to();
      corner.push_back(factor.choices.empty()
                           ? NumberSetting(factor.key, factor.place,
                                           NumberValue(end, factor.is_whole, factor.key.field()))
                           : factor.choices[random_.Below(factor.choices.size())]);
    }
    return corner;
  }

  void Look(const v1::Model& model, const std::vector<std::string>& set_here) {
    for (auto suspect = everywhere_.begin(); suspect != everywhere_.end();)
      suspect = Uses(model, suspect->second) ? everywhere_.erase(suspect) : std::next(suspect);
    for (const std::string& key : set_here) {
      const auto suspect = where_set_.find(key);
      if (suspect != where_set_.end() && Uses(model, suspect->second)) where_set_.erase(suspect);
    }
  }

  // If not, notes the first reason.
  bool Uses(const v1::Model& model, UnusedKey& suspect) const {
    const KeyPath& key = suspect.key;
    const Message* settings = &SettingsIn(model);
    if (key.steps()[0].field->message_type() != settings->GetDescriptor())
      settings = &parts_.experiment;
    if (IsOfSearch(key)) settings = &model.optimize();
    const std::string why = SchemaOf(settings->GetDescriptor()).WhyUnused(key, *settings);
    if (!why.empty() && suspect.cause.empty()) {
      const char* where = parts_.conditions == 1            ? ""
                          : where_set_.contains(key.text()) ? " in any condition that sets it"
                                                            : " in any condition";
      suspect.cause = absl::StrCat("has no effect", where, ", since ", why);
    }
    return why.empty();
  }

  const Design::Parts& parts_;
  v1::Experiment defaults_;
  Random random_{{}, 0};
  // The file's own names in each closed mapping.
  std::map<const Field*, std::vector<std::string>> listed_names_;
  std::set<std::string> varied_;
  // Those that hold in every condition, and those that count only in the conditions that set them.
  ByKey everywhere_;
  ByKey where_set_;
  std::vector<UnusedKey> unused_;
};

}  // namespace

std::vector<UnusedKey> UnusedKeys(const Design::Parts& parts, const std::vector<Change>& changes) {
  return Suspects(parts, changes).Unused();
}

}  // namespace deme::input
