#include "core/optimize/trial.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/refusal.h"
#include "core/experiment/budget.h"
#include "core/experiment/change.h"
#include "core/experiment/factor_choices.h"
#include "core/experiment/settings.h"
#include "core/model/registry.h"
#include "core/model/steps.h"
#include "core/model/target.h"
#include "core/model/target_course.h"
#include "core/results/reporting.h"
#include "core/stats/estimate.h"

namespace deme::optimize {
namespace {

// A candidate's runs go on to their end, and are no progress of the job by themselves.
class PulseOnly final : public Watch {
 public:
  explicit PulseOnly(Watch& outer) : outer_(outer) {}
  bool Pulse() override { return outer_.Pulse(); }
  void AddCpuSeconds(double seconds) override { outer_.AddCpuSeconds(seconds); }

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

// What one run gives a search.
struct Outcome {
  v1::Stretch last;
  // The run's value for each of the target's, by row and then by series. NaN where it has none.
  std::vector<double> course;
};

void AddCourse(const std::vector<double>& more, std::vector<double>& course) {
  course.resize(more.size(), stats::kMissing);
  for (size_t i = 0; i < more.size(); ++i) {
    if (std::isnan(course[i])) course[i] = more[i];
  }
}

absl::StatusOr<Outcome> RunOnce(v1::Task task, Watch& watch) {
  v1::BlockTask& block = *task.mutable_block();
  Outcome outcome;
  TargetTracker tracker(block.model().target());
  const RunLength length = {block.end_step() - 1, BudgetOf(block.model())};
  for (int64_t spent = 0; !length.IsReached(block.first_step(), spent);) {
    DEME_ASSIGN_OR_RETURN(const v1::TaskResult result, Execute(task, watch));
    if (block.first_step() == 0) {
      outcome.last = result.stretch();
    } else {
      ModelOf(block.model()).reporting.Update(outcome.last, result.stretch());
    }
    AddCourse(tracker.Follow(block, result.stretch(), 0), outcome.course);
    spent = result.stretch().spent();
    block.set_first_step(result.stretch().end_step());
    *block.mutable_states() = result.stretch().states();
  }
  return outcome;
}

absl::Status Lacks(const std::string& what, const std::string& kind,
                   const google::protobuf::RepeatedPtrField<std::string>& names) {
  std::string cause = "a run has no value of " + what;
  if (!names.empty()) absl::StrAppend(&cause, "; its ", kind, " are ", absl::StrJoin(names, ", "));
  return absl::OutOfRangeError(cause);
}

// The error of the runs' mean course. The mean of their errors would grow with their scatter, and
// so draw a search towards settings that vary little, and away from those that fit.
class MeanCourse {
 public:
  MeanCourse(const v1::Target& target, std::span<double> sums) : target_(target), sums_(sums) {}

  absl::Status Add(const Outcome& outcome) {
    for (size_t i = 0; i < sums_.size(); ++i) {
      sums_[i] += outcome.course[i];
      if (std::isnan(Observed(i)) || !std::isnan(sums_[i])) continue;
      return Lacks(
          absl::StrCat("`", SeriesAt(i).name(), "` at time ", ModelTimeOf(target_, RowAt(i))),
          "series", outcome.last.plain().series_names());
    }
    return absl::OkStatus();
  }

  void AppendTo(std::vector<double>& values, double runs) const {
    if (sums_.size() > kMostValuesOfCourse) return;
    for (const double sum : sums_) values.push_back(sum / runs);
  }

  double Error(double runs) const {
    double squares = 0;
    double count = 0;
    for (size_t i = 0; i < sums_.size(); ++i) {
      if (std::isnan(Observed(i))) continue;
      const double gap = Observed(i) - sums_[i] / runs;
      squares += gap * gap;
      ++count;
    }
    return std::sqrt(squares / count);
  }

 private:
  int RowAt(size_t index) const { return static_cast<int>(index) / target_.series_size(); }
  const v1::Target::Series& SeriesAt(size_t index) const {
    return target_.series(static_cast<int>(index) % target_.series_size());
  }
  double Observed(size_t index) const { return SeriesAt(index).values(RowAt(index)); }

  const v1::Target& target_;
  std::span<double> sums_;
};

// For one run, which is yet to be given its replicate.
v1::Task TaskOf(v1::Model settings, uint64_t seed) {
  v1::Task task;
  v1::BlockTask& block = *task.mutable_block();
  block.set_seed(seed);
  block.mutable_record()->set_series(settings.has_target());
  block.mutable_record()->set_every(settings.has_target() ? 1 : INT32_MAX);
  block.set_end_step(ModelOf(settings).simulator.Shape(settings, block.record()).last_step + 1);
  *block.mutable_model() = std::move(settings);
  // A failure of a larger block would not say whose it is.
  block.mutable_block()->set_runs(1);
  return task;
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
    DEME_ASSIGN_OR_RETURN(const std::vector<input::Value> choices,
                          input::ChoiceValues(key, factor));
    changes.push_back({key,
                       {},
                       choices.empty() ? ValueOf(factor, key.field(), values)
                                       : choices[static_cast<size_t>(values[0])]});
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
                                                    Tally& tally,
                                                    const std::function<bool()>& goes_on,
                                                    Watch& watch) const {
  absl::StatusOr<v1::Model> settings = SettingsWith(values);
  if (!settings.ok()) return absl::OutOfRangeError(settings.status().message());
  std::vector<deme::Measure> measures;
  for (const Goal& goal : study_.goals()) {
    DEME_ASSIGN_OR_RETURN(measures.emplace_back(), FindMeasure(*settings, goal.measure));
  }

  v1::Task task = TaskOf(*std::move(settings), search.seed);
  PulseOnly pulse(watch);
  const int64_t runs = settings_.runs_per_candidate();
  const v1::Target& target = base_.target();
  tally.sums.resize(measures.size() + static_cast<size_t>(RowsOf(target)) * target.series_size());
  MeanCourse course(target, std::span(tally.sums).subspan(measures.size()));
  const auto is_fit = [&](size_t i) {
    return base_.has_target() && measures[i].name == kTargetError;
  };
  while (tally.runs < runs) {
    if (!watch.Pulse()) return Cancelled();
    task.mutable_block()->mutable_block()->set_first_replicate(
        static_cast<int64_t>(search.replicate) * runs + tally.runs);
    DEME_ASSIGN_OR_RETURN(const Outcome outcome, RunOnce(task, pulse));
    for (size_t i = 0; i < measures.size(); ++i) {
      if (is_fit(i)) {
        DEME_RETURN_IF_ERROR(course.Add(outcome));
        continue;
      }
      const double value = measures[i].value(outcome.last, 0);
      if (std::isnan(value)) {
        return Lacks("`" + measures[i].name + "`", "measures",
                     outcome.last.plain().measure_names());
      }
      tally.sums[i] += value;
    }
    if (++tally.runs < runs && !goes_on()) return Cancelled();
  }
  std::vector<double> scores(measures.size());
  for (size_t i = 0; i < measures.size(); ++i) {
    scores[i] = is_fit(i) ? course.Error(static_cast<double>(runs))
                          : tally.sums[i] / static_cast<double>(runs);
    if (std::isfinite(scores[i])) continue;
    return absl::OutOfRangeError(absl::StrCat("`", measures[i].name, "` is too large"));
  }
  if (std::ranges::any_of(std::views::iota(size_t{0}, measures.size()), is_fit))
    course.AppendTo(scores, static_cast<double>(runs));
  return scores;
}

}  // namespace deme::optimize
