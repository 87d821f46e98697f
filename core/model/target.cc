#include "core/model/target.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/base/refusal.h"
#include "core/model/registry.h"
#include "core/model/target_course.h"
#include "core/stats/estimate.h"

namespace deme {
namespace {

// How far one run's comparison has got. It follows the model's own bytes in the run's state.
class Misfit {
 public:
  explicit Misfit(const v1::Target& target) : target_(target), tracker_(target) {}

  absl::Status TakeFrom(std::string& state) {
    const auto parts = Parts();
    for (const std::span<std::byte> part : {parts[1], parts[0]}) {
      if (state.size() < part.size()) return Refusal("a saved state is cut short");
      std::ranges::copy(std::as_bytes(std::span(state)).last(part.size()), part.begin());
      state.resize(state.size() - part.size());
    }
    return absl::OkStatus();
  }

  void AddTo(std::string& state) {
    for (const std::span<std::byte> part : Parts()) {
      state.append(reinterpret_cast<const char*>(part.data()), part.size());
    }
  }

  // In order of time, so that the sum does not depend on where stretches end.
  void Compare(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run) {
    const std::vector<double> values = tracker_.Follow(task, stretch, run);
    auto value = values.begin();
    for (int row = 0; row < RowsOf(target_); ++row) {
      for (const v1::Target::Series& series : target_.series()) {
        const double gap = series.values(row) - *value++;
        if (std::isnan(gap)) continue;
        sums_.squares += gap * gap;
        ++sums_.compared;
      }
    }
  }

  // NaN until all the target's `values` have been met.
  double Error(int64_t values) const {
    if (sums_.compared != values || !std::isfinite(sums_.squares)) return stats::kMissing;
    return std::sqrt(sums_.squares / static_cast<double>(values));
  }

 private:
  // Nothing lies between a target's `steps`, so their states have only the sums.
  std::array<std::span<std::byte>, 2> Parts() {
    const std::span latest(tracker_.latest());
    return {std::as_writable_bytes(latest.first(HasTimes(target_) ? latest.size() : 0)),
            std::as_writable_bytes(std::span(&sums_, 1))};
  }

  const v1::Target& target_;
  TargetTracker tracker_;
  struct {
    double squares = 0;
    int64_t compared = 0;
  } sums_;
};

int64_t CountValues(const v1::Target& target) {
  int64_t count = 0;
  for (const v1::Target::Series& series : target.series()) {
    count +=
        std::ranges::count_if(series.values(), [](double value) { return !std::isnan(value); });
  }
  return count;
}

class TargetSimulator final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& settings) const override {
    const Model& subject = SubjectOf(settings);
    const v1::Target& target = settings.target();
    DEME_RETURN_IF_ERROR(subject.simulator.Validate(settings));
    if (subject.series_course == nullptr) {
      return Refusal("target: `", subject.name,
                     "` has no series that a target could be compared with");
    }
    for (const v1::Target::Series& series : target.series()) {
      if (series.values_size() != RowsOf(target)) return Refusal("target: lacks values");
    }
    if (CountValues(target) == 0) return Refusal("target: has no values");
    if (subject.series_names == nullptr) return absl::OkStatus();
    const std::vector<std::string> names = subject.series_names(settings);
    const auto last_step = static_cast<double>(subject.simulator.Shape(settings, {}).last_step);
    for (const v1::Target::Series& series : target.series()) {
      if (FindSeries(target, series.name(), names) < 0) return NoSuchSeries(series, names);
      DEME_RETURN_IF_ERROR(CheckCovered(target, series, {.times = {0, last_step}}));
    }
    return absl::OkStatus();
  }

  RunShape Shape(const v1::Model& settings, const v1::Record& record) const override {
    RunShape shape = SubjectOf(settings).simulator.Shape(settings, record);
    shape.round_items = 0;
    return shape;
  }

  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const override {
    DEME_RETURN_IF_ERROR(Validate(task.model()));
    v1::BlockTask own = task;
    const v1::Target& target = task.model().target();
    std::vector<Misfit> misfits;
    for (std::string& state : *own.mutable_states()) {
      DEME_RETURN_IF_ERROR(misfits.emplace_back(target).TakeFrom(state));
    }
    DEME_ASSIGN_OR_RETURN(v1::TaskResult result,
                          SubjectOf(task.model()).simulator.Advance(own, watch));
    v1::Stretch& stretch = *result.mutable_stretch();
    if (stretch.hashes().empty()) return result;

    const int64_t values = CountValues(target);
    for (int run = 0; run < stretch.block().runs(); ++run) {
      Misfit misfit = run < std::ssize(misfits) ? misfits[run] : Misfit(target);
      misfit.Compare(task, stretch, run);
      stretch.add_target_errors(misfit.Error(values));
      if (run < stretch.states_size()) misfit.AddTo(*stretch.mutable_states(run));
    }
    return result;
  }

  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                           const v1::Stretch& stretch) const override {
    if (stretch.target_errors_size() != stretch.block().runs() ||
        std::ranges::any_of(stretch.target_errors(),
                            [](double error) { return std::isinf(error); })) {
      return Refusal("the record lacks each run's ", kTargetError);
    }
    return SubjectOf(settings).simulator.CheckRecord(settings, record, stretch);
  }
};

std::vector<Measure> Measures(const v1::Model& settings) {
  std::vector<Measure> measures = SubjectOf(settings).measures(settings);
  measures.insert(measures.begin(), {kTargetError, Measure::Kind::kFinalValue, TargetError});
  return measures;
}

}  // namespace

Model WithTarget(const Model& subject) {
  static const TargetSimulator simulator;
  return {.name = subject.name,
          .settings_type = subject.settings_type,
          .simulator = simulator,
          .proofs = subject.proofs,
          .measures = Measures,
          .schema = subject.schema,
          .reporting = subject.reporting,
          .progress_unit = subject.progress_unit,
          .open_measure = subject.open_measure};
}

}  // namespace deme
