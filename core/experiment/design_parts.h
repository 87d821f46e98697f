#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/experiment/change.h"
#include "core/experiment/design.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/sample_plan.h"
#include "core/experiment/settings_pool.h"

namespace deme {
namespace input {

// One key of the model with the value that a condition gives it.
struct Setting {
  KeyPath key;
  Place place;
  // Its cell in tables.
  std::string label;
  std::vector<Change> changes;
};

// For a number within the key's bounds.
Setting NumberSetting(const KeyPath& key, const Place& place, const Value& number);

// One key of a sweep, with either values or a range.
struct Axis {
  KeyPath key;
  Place place;
  std::vector<Setting> values;
  std::optional<DecimalRange> range;
  // Of the range.
  bool is_whole = false;

  int64_t size() const { return range ? range->size() : std::ssize(values); }
  Setting At(int64_t index) const;
};

// One key of a sample or a search.
struct Factor {
  KeyPath key;
  Place place;
  bool is_whole = false;
  // Empty if it has a range.
  std::vector<Setting> choices;
};

// Where the file gave each key.
class Places {
 public:
  void Note(const KeyPath& key, const Place& place) { places_[key.text()] = place; }
  bool Has(const std::string& key) const { return places_.contains(key); }
  // That of the key or, if the file leaves it out, of the nearest section around it.
  Place Nearest(std::string key) const;
  absl::Status Error(const std::string& key, const std::string& cause) const;
  // The same for a broken rule, but at another key that `cause` names if that alone was given.
  absl::Status RuleError(const std::string& key, const std::string& cause) const;

 private:
  std::map<std::string, Place> places_;
};

}  // namespace input

// A condition's number counts through the sample's points fastest, then through the sweep's axes
// from last to first, and then through the listed conditions.
struct Design::Parts {
  v1::Experiment experiment;
  input::Places places;
  // Those of `experiment.conditions`, `experiment.sweep` and `experiment.sample.factors`.
  std::vector<std::vector<input::Setting>> listed;
  std::vector<input::Axis> axes;
  std::vector<input::Factor> factors;
  // Those of `experiment.optimize`.
  std::vector<input::Factor> searched;
  std::vector<input::Place> listed_places;
  // The keys that an override has taken out of the design.
  std::set<std::string> held;

  // The rest follows from the above.
  const Model* model = nullptr;
  v1::Model base;
  std::shared_ptr<const Parcel> parcel;
  bool runs_programs = false;
  std::optional<SamplePlan> plan;
  int64_t conditions = 1;
  // For each listed condition, or in all if there is no list.
  int64_t combinations = 1;
  std::map<int64_t, int64_t> replicates_by_condition;
  int64_t total_runs = 0;
  int64_t total_progress = 0;
  std::string progress_unit = "runs";
  std::vector<std::string> columns;
  // Those of the columns, apart from that of the conditions' names.
  std::vector<input::KeyPath> column_keys;
  // Which of the first conditions the model has accepted, so that it is asked only once.
  mutable std::vector<std::atomic<bool>> is_valid;
  std::shared_ptr<input::SettingsPool> pool = std::make_shared<input::SettingsPool>();
  // Of keys in a manifest that have no effect.
  std::vector<std::string> warnings;

  // Under `replicates` and the list of conditions alone.
  int64_t ListedReplicates(int64_t condition) const;
  // In the order in which they apply.
  std::vector<input::Setting> SettingsOf(int64_t condition) const;
  // `base` with those. Not validated.
  absl::StatusOr<std::shared_ptr<const v1::Model>> Built(int64_t condition) const;
};

namespace input {

// Whether it is within `optimize`.
bool IsOfSearch(const KeyPath& key);
absl::Status ApplyAll(std::span<const Setting> settings, v1::Model& model);

// Works out the rest of `parts`, and checks the rules that span keys.
absl::StatusOr<std::shared_ptr<Design::Parts>> CompleteDesign(Design::Parts parts);

// The model's rules that spare stored jobs.
absl::Status CheckNewJob(const Design::Parts& parts);

// All of a small design. Of a large one, `fewest` or more: each listed condition, random corners of
// the sweep, where rules that span keys are most often broken, and random conditions.
std::vector<int64_t> ConditionsToTry(const Design::Parts& parts, int64_t fewest);

}  // namespace input
}  // namespace deme
