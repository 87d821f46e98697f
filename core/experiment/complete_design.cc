#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>

#include "core/experiment/budget.h"
#include "core/experiment/design_parts.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/settings.h"
#include "core/math/random.h"
#include "core/model/measure.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

using Parts = Design::Parts;

// Trying a condition takes time in proportion to the size of its settings.
constexpr int64_t kBytesOfTriedConditions = 8'000'000;
constexpr int64_t kFewestTries = 64;
constexpr int64_t kMostSpotChecks = 2048;
constexpr int64_t kMostKnownValid = 100'000;

absl::Status CheckMeasure(const Parts& parts, const std::string& key, std::string& name) {
  if (SubjectOf(parts.base).open_measure == nullptr) name = PlainName(name);
  const absl::StatusOr<Measure> measure = FindMeasure(parts.base, name);
  if (measure.ok()) return absl::OkStatus();
  std::vector<std::string> names;
  for (const Measure& known : parts.model->measures(parts.base)) names.push_back(known.name);
  if (names.empty()) return parts.places.Error(key, "missing; name one of the runs' measures");
  return parts.places.Error(key, name.empty() ? "missing; choose " + ListOf(names, "or")
                                              : Unknown("measure", name, names));
}

absl::Status CheckStopRule(Parts& parts) {
  v1::StopRule& rule = *parts.experiment.mutable_stop_when();
  DEME_RETURN_IF_ERROR(CheckMeasure(parts, "stop_when.measure", *rule.mutable_measure()));
  if (!rule.has_half_width()) {
    return parts.places.Error("stop_when.half_width",
                              "missing; give the precision that is wanted, in the measure's unit");
  }
  if (parts.experiment.replicates() >= rule.min_replicates()) return absl::OkStatus();
  return parts.places.Error(parts.places.Has("replicates") ? "replicates" : "stop_when",
                            absl::StrCat("`replicates` is the maximum under `stop_when`, so it "
                                         "must be at least `min_replicates`, which is ",
                                         rule.min_replicates()));
}

absl::Status CheckSample(Parts& parts) {
  v1::Sample& sample = *parts.experiment.mutable_sample();
  if (parts.factors.empty()) {
    return parts.places.Error("sample.factors",
                              "missing; give model keys, each with a range or choices");
  }
  const bool is_sensitivity = sample.method() != v1::Sample::LATIN_HYPERCUBE;
  if (is_sensitivity || sample.has_measure()) {
    DEME_RETURN_IF_ERROR(CheckMeasure(parts, "sample.measure", *sample.mutable_measure()));
  }
  if (sample.levels() % 2 != 0)
    return parts.places.Error("sample.levels", "must be an even number");
  if (!is_sensitivity) return absl::OkStatus();
  for (const Factor& factor : parts.factors) {
    if (factor.choices.empty() || sample.method() != v1::Sample::MORRIS) continue;
    return factor.place.Error(factor.key.text(),
                              "`morris` needs ranges to step along; `sobol` takes choices");
  }
  if (sample.size() < 2)
    return parts.places.Error("sample.size", "must be at least 2 for this method");
  if (parts.axes.empty() && parts.listed.empty()) return absl::OkStatus();
  return parts.places.Error("sample.method",
                            "`morris` and `sobol` cannot be combined with `sweep` or `conditions`");
}

absl::Status CheckSearchedKeys(const Parts& parts) {
  for (const Factor& factor : parts.searched) {
    if (std::ranges::count(parts.column_keys, factor.key) == 0) continue;
    return factor.place.Error(factor.key.text(),
                              "is searched, so `conditions`, `sweep` and `sample` may not vary it");
  }
  return absl::OkStatus();
}

absl::Status CountConditions(Parts& parts) {
  std::vector<int64_t> sizes = {parts.plan ? parts.plan->points() : 1};
  for (const Axis& axis : parts.axes) sizes.push_back(axis.size());
  parts.conditions = std::max<int64_t>(1, std::ssize(parts.listed));
  for (const int64_t size : sizes) {
    if (size > kMaxConditions / parts.conditions) {
      return parts.places.Error(
          parts.axes.empty() ? "sample" : "sweep",
          absl::StrCat("the design has more than ", kMaxConditions, " conditions"));
    }
    parts.conditions *= size;
    parts.combinations *= size;
  }
  for (const auto& entry : parts.experiment.condition_replicates()) {
    const auto condition = static_cast<int64_t>(*Decimal::Parse(entry.name())->ToWhole());
    if (condition >= parts.conditions) {
      return parts.places.Error("condition_replicates." + entry.name(),
                                absl::StrCat("conditions run from 0 to ", parts.conditions - 1));
    }
    parts.replicates_by_condition[condition] = entry.value();
  }
  return absl::OkStatus();
}

absl::Status CountRuns(Parts& parts) {
  for (int64_t first = 0; first < parts.conditions; first += parts.combinations) {
    parts.total_runs += parts.ListedReplicates(first) * parts.combinations;
  }
  const int64_t listed_runs = parts.total_runs;
  for (const auto& [condition, replicates] : parts.replicates_by_condition) {
    parts.total_runs += replicates - parts.ListedReplicates(condition);
  }
  if (std::max(parts.total_runs, listed_runs) > kMaxRuns) {
    return parts.places.Error("replicates",
                              absl::StrCat("the design has more than ", kMaxRuns, " runs"));
  }
  return absl::OkStatus();
}

absl::Status NameColumns(Parts& parts) {
  std::map<std::string, KeyPath> listed;
  for (const std::vector<Setting>& settings : parts.listed) {
    for (const Setting& setting : settings) listed.emplace(setting.key.text(), setting.key);
  }
  if (listed.size() > kMaxConditionKeys) {
    return parts.places.Error(
        "conditions", absl::StrCat("may set at most ", kMaxConditionKeys, " different keys"));
  }
  for (const auto& [text, key] : listed) parts.column_keys.push_back(key);
  const auto add = [&](const KeyPath& key, const Place& place) {
    const bool is_new = std::ranges::find(parts.column_keys, key) == parts.column_keys.end();
    parts.column_keys.push_back(key);
    return is_new ? absl::OkStatus()
                  : place.Error(key.text(),
                                "only one of `conditions`, `sweep` and `sample` may vary a key");
  };
  for (const Axis& axis : parts.axes) DEME_RETURN_IF_ERROR(add(axis.key, axis.place));
  for (const Factor& factor : parts.factors) DEME_RETURN_IF_ERROR(add(factor.key, factor.place));

  if (std::ranges::any_of(parts.experiment.conditions(), &v1::NamedCondition::has_name)) {
    parts.columns.emplace_back("condition_name");
  }
  for (const KeyPath& key : parts.column_keys) parts.columns.push_back(key.text());
  return absl::OkStatus();
}

// Of one condition's settings.
int64_t TypicalBytes(const Parts& parts) {
  size_t listed = 0;
  for (const v1::NamedCondition& condition : parts.experiment.conditions())
    listed += condition.ByteSizeLong();
  size_t bytes = parts.base.ByteSizeLong() + parts.experiment.sample().ByteSizeLong() +
                 listed / std::max<size_t>(1, parts.listed.size());
  for (const v1::Axis& axis : parts.experiment.sweep())
    bytes += axis.ByteSizeLong() / std::max(1, axis.values_size());
  return static_cast<int64_t>(bytes);
}

}  // namespace

std::vector<int64_t> ConditionsToTry(const Parts& parts, int64_t fewest) {
  const int64_t budget = std::max(fewest, kBytesOfTriedConditions / TypicalBytes(parts));
  std::vector<int64_t> conditions;
  if (parts.conditions <= budget) {
    conditions.resize(parts.conditions);
    std::iota(conditions.begin(), conditions.end(), 0);
    return conditions;
  }
  const int64_t lists = parts.conditions / parts.combinations;
  for (int64_t i = 0; i < std::min(lists, 16 * budget); ++i)
    conditions.push_back(i * parts.combinations);
  Random random({}, 0);
  for (int64_t i = 0; i < std::min(budget, kMostSpotChecks) / 2; ++i) {
    int64_t corner = random.Below(lists);
    for (const Axis& axis : parts.axes)
      corner = corner * axis.size() + random.Below(2) * (axis.size() - 1);
    if (parts.plan) corner = corner * parts.plan->points() + random.Below(parts.plan->points());
    conditions.push_back(corner);
    conditions.push_back(random.Below(parts.conditions));
  }
  std::ranges::sort(conditions);
  return conditions;
}

absl::StatusOr<std::shared_ptr<Parts>> CompleteDesign(Parts parts) {
  const v1::Experiment& experiment = parts.experiment;
  parts.model = &ModelOf(experiment);
  parts.base = BaseSettings(experiment);
  parts.parcel = SubjectOf(experiment).schema.Detach(experiment, parts.base);
  if (experiment.has_stop_when()) DEME_RETURN_IF_ERROR(CheckStopRule(parts));
  if (experiment.has_sample()) {
    DEME_RETURN_IF_ERROR(CheckSample(parts));
    parts.plan.emplace(experiment.sample(), experiment.seed());
  }
  DEME_RETURN_IF_ERROR(NameColumns(parts));
  OpenLength(parts);
  DEME_RETURN_IF_ERROR(CheckSearchedKeys(parts));
  if (experiment.record().population() != v1::Record::NONE &&
      (experiment.has_optimize() || !SubjectOf(experiment).schema.ListsPopulations())) {
    return parts.places.Error("record.population",
                              "only a search for creatures lists its population");
  }
  DEME_RETURN_IF_ERROR(CountConditions(parts));
  DEME_RETURN_IF_ERROR(CountRuns(parts));
  parts.total_progress = parts.total_runs;
  parts.is_valid = std::vector<std::atomic<bool>>(std::min(parts.conditions, kMostKnownValid));

  auto whole = std::make_shared<Parts>(std::move(parts));
  const Design design(whole);
  for (const int64_t condition : ConditionsToTry(*whole, kFewestTries)) {
    DEME_RETURN_IF_ERROR(design.SharedSettings(condition).status());
  }
  DEME_ASSIGN_OR_RETURN(const auto first, design.SharedSettings(0));
  const RunShape shape = design.model().simulator.Shape(*first, design.experiment().record());
  whole->runs_programs = shape.runs_programs;
  if (shape.counts_steps) DEME_RETURN_IF_ERROR(CountProgress(*whole));
  return whole;
}

absl::Status CheckNewJob(const Parts& parts) {
  const ModelSchema& schema = SubjectOf(parts.experiment).schema;
  for (const int64_t condition : ConditionsToTry(parts, kFewestTries)) {
    DEME_ASSIGN_OR_RETURN(const auto settings, parts.Built(condition));
    const std::optional<Fault> fault =
        schema.FaultOfNewJob(SettingsIn(*settings), parts.experiment.record());
    if (!fault) continue;
    return parts.places.Error(fault->key,
                              parts.conditions == 1
                                  ? fault->cause
                                  : absl::StrCat(fault->cause, " (in condition ", condition, ")"));
  }
  return absl::OkStatus();
}

}  // namespace deme::input
