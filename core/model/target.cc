#include "core/model/target.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/base/refusal.h"
#include "core/model/registry.h"
#include "core/stats/estimate.h"

namespace deme {
namespace {

// How far one run's comparison has got. It follows the model's own bytes in the run's state.
struct Misfit {
  double squares = 0;
  int64_t compared = 0;
};

int64_t CountValues(const v1::Target& target) {
  int64_t count = 0;
  for (const v1::Target::Series& series : target.series()) {
    count +=
        std::ranges::count_if(series.values(), [](double value) { return !std::isnan(value); });
  }
  return count;
}

// In order of step, so that the sum does not depend on where stretches end.
void Compare(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run, Misfit& misfit) {
  const v1::Target& target = task.model().target();
  const auto value_of = SubjectOf(task.model()).series_value;
  for (int row = 0; row < target.steps_size(); ++row) {
    for (const v1::Target::Series& series : target.series()) {
      const double gap =
          series.values(row) - value_of(task, stretch, run, series.name(), target.steps(row));
      if (std::isnan(gap)) continue;
      misfit.squares += gap * gap;
      ++misfit.compared;
    }
  }
}

class TargetSimulator final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& settings) const override {
    const Model& subject = SubjectOf(settings);
    const v1::Target& target = settings.target();
    DEME_RETURN_IF_ERROR(subject.simulator.Validate(settings));
    if (subject.series_value == nullptr) {
      return Refusal("target: `", subject.name,
                     "` has no series that a target could be compared with");
    }
    for (const v1::Target::Series& series : target.series()) {
      if (series.values_size() != target.steps_size()) return Refusal("target: lacks values");
    }
    if (CountValues(target) == 0) return Refusal("target: has no values");
    if (subject.series_names == nullptr) return absl::OkStatus();
    const std::vector<std::string> names = subject.series_names(settings);
    for (const v1::Target::Series& series : target.series()) {
      if (std::ranges::count(names, series.name()) > 0) continue;
      return Refusal("target: there is no series `", series.name(), "`; choose from ",
                     absl::StrJoin(names, ", "),
                     ", or start the heading with # to ignore the column");
    }
    const int64_t last_step = subject.simulator.Shape(settings, {}).last_step;
    if (*target.steps().rbegin() <= last_step) return absl::OkStatus();
    return Refusal("target: goes on to step ", *target.steps().rbegin(), ", but runs end at ",
                   last_step);
  }

  RunShape Shape(const v1::Model& settings, const v1::Record& record) const override {
    RunShape shape = SubjectOf(settings).simulator.Shape(settings, record);
    shape.round_items = 0;
    return shape;
  }

  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const override {
    DEME_RETURN_IF_ERROR(Validate(task.model()));
    v1::BlockTask own = task;
    std::vector<Misfit> misfits;
    for (std::string& state : *own.mutable_states()) {
      if (state.size() < sizeof(Misfit)) return Refusal("a saved state is cut short");
      std::memcpy(&misfits.emplace_back(), state.data() + state.size() - sizeof(Misfit),
                  sizeof(Misfit));
      state.resize(state.size() - sizeof(Misfit));
    }
    DEME_ASSIGN_OR_RETURN(v1::TaskResult result,
                          SubjectOf(task.model()).simulator.Advance(own, watch));
    v1::Stretch& stretch = *result.mutable_stretch();
    if (stretch.hashes().empty()) return result;

    misfits.resize(stretch.block().runs());
    const int64_t values = CountValues(task.model().target());
    for (int run = 0; run < std::ssize(misfits); ++run) {
      Misfit& misfit = misfits[run];
      Compare(task, stretch, run, misfit);
      const bool is_known = misfit.compared == values && std::isfinite(misfit.squares);
      stretch.add_target_errors(is_known ? std::sqrt(misfit.squares / static_cast<double>(values))
                                         : stats::kMissing);
      if (run >= stretch.states_size()) continue;
      std::string& state = *stretch.mutable_states(run);
      state.resize(state.size() + sizeof(Misfit));
      std::memcpy(state.data() + state.size() - sizeof(Misfit), &misfit, sizeof(Misfit));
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

bool NamesSeries(const std::string& name, const std::string& series) {
  return std::ranges::equal(name, series, [](char plain, char letter) {
    return plain == (letter == ' ' || letter == '-' ? '_' : absl::ascii_tolower(letter));
  });
}

}  // namespace deme
