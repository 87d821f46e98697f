#include "core/optimize/trial.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/refusal.h"
#include "core/experiment/change.h"
#include "core/experiment/settings.h"
#include "core/model/registry.h"
#include "core/model/target.h"
#include "core/results/reporting.h"

namespace deme::optimize {
namespace {

// A candidate's runs go on to their end, and are no progress of the job by themselves.
class PulseOnly final : public Watch {
 public:
  explicit PulseOnly(Watch& outer) : outer_(outer) {}
  bool Pulse() override { return outer_.Pulse(); }

 private:
  Watch& outer_;
};

input::Value ValueOf(const v1::Sample::Factor& factor, const input::Field* field,
                     std::span<const double> numbers) {
  if (!factor.has_size()) return input::NumberValue(numbers[0], factor.whole(), field);
  std::vector<std::string> items;
  for (const double number : numbers.first(factor.size())) {
    items.push_back(std::get<std::string>(input::NumberValue(number, factor.whole(), field)));
  }
  return absl::StrCat("[", absl::StrJoin(items, ","), "]");
}

// The last stretch of the task's run.
absl::StatusOr<v1::Stretch> Finished(v1::Task task, Watch& watch) {
  v1::BlockTask& block = *task.mutable_block();
  v1::Stretch latest;
  while (block.first_step() < block.end_step()) {
    absl::StatusOr<v1::TaskResult> result = Execute(task, watch);
    if (absl::IsAborted(result.status())) return absl::OutOfRangeError(result.status().message());
    DEME_RETURN_IF_ERROR(result.status());
    ModelOf(block.model()).reporting.Update(latest, result->stretch());
    block.set_first_step(result->stretch().end_step());
    *block.mutable_states() = result->stretch().states();
  }
  return latest;
}

}  // namespace

v1::Model WithoutSearch(v1::Model settings) {
  settings.clear_optimize();
  return settings;
}

Trials::Trials(const v1::Model& settings, const Study& study)
    : settings_(settings.optimize()), study_(study), base_(WithoutSearch(settings)) {
  for (const auto& factor : settings_.factors())
    keys_.push_back(input::KeyPath::Known(factor.name()));
}

absl::StatusOr<v1::Model> Trials::SettingsWith(std::span<const double> values) const {
  std::vector<input::Change> changes;
  for (const v1::Sample::Factor& factor : settings_.factors()) {
    const input::KeyPath& key = keys_[changes.size()];
    changes.push_back({key, {}, ValueOf(factor, key.field(), values)});
    values = values.subspan(std::max(factor.size(), 1U));
  }
  std::ranges::sort(changes, std::less(), &input::Change::key);
  v1::Model settings = base_;
  for (const input::Change& change : changes) {
    DEME_RETURN_IF_ERROR(input::Apply(change, MutableSettingsIn(settings)));
  }
  DEME_RETURN_IF_ERROR(ModelOf(settings).simulator.Validate(settings));
  return settings;
}

absl::StatusOr<std::vector<double>> Trials::Measure(std::span<const double> values, RunSeed search,
                                                    Watch& watch) const {
  absl::StatusOr<v1::Model> settings = SettingsWith(values);
  if (!settings.ok()) return absl::OutOfRangeError(settings.status().message());
  std::vector<deme::Measure> measures;
  for (const Goal& goal : study_.goals()) {
    DEME_ASSIGN_OR_RETURN(measures.emplace_back(), FindMeasure(*settings, goal.measure));
  }

  v1::Task task;
  v1::BlockTask& block = *task.mutable_block();
  block.set_seed(search.seed);
  block.mutable_record()->set_series(settings->has_target());
  block.mutable_record()->set_every(settings->has_target() ? 1 : INT32_MAX);
  const RunShape shape = ModelOf(*settings).simulator.Shape(*settings, block.record());
  block.set_end_step(shape.last_step + 1);
  *block.mutable_model() = *std::move(settings);

  PulseOnly pulse(watch);
  const int64_t runs = settings_.runs_per_candidate();
  std::vector<double> means(measures.size());
  // One run at a time, since a failure of a larger block does not say whose it is.
  block.mutable_block()->set_runs(1);
  for (int64_t run = 0; run < runs; ++run) {
    if (!watch.Pulse()) return Cancelled();
    block.mutable_block()->set_first_replicate(static_cast<int64_t>(search.replicate) * runs + run);
    DEME_ASSIGN_OR_RETURN(const v1::Stretch stretch, Finished(task, pulse));
    for (size_t i = 0; i < measures.size(); ++i) {
      means[i] += measures[i].value(stretch, 0);
      if (std::isfinite(means[i])) continue;
      return absl::OutOfRangeError(absl::StrCat(
          "a run has no value of `", measures[i].name, "`",
          measures[i].name == kTargetError ? ": it lacks a series or a step that the target has"
                                           : ""));
    }
  }
  for (double& mean : means) mean /= static_cast<double>(runs);
  return means;
}

}  // namespace deme::optimize
