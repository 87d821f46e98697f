#include "core/optimize/simulator.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/refusal.h"
#include "core/experiment/factor_choices.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/value.h"
#include "core/model/registry.h"
#include "core/model/steps.h"
#include "core/model/target_course.h"
#include "core/optimize/problem.h"
#include "core/optimize/trial.h"
#include "core/population/simulator.h"

namespace deme::optimize {
namespace {

constexpr size_t kMaxDimensions = 2000;
constexpr size_t kMaxDimensionsOfFullForm = 500;
constexpr size_t kMaxNumbersInGeneration = 500'000;
constexpr size_t kMaxGoals = 8;

absl::Status CheckGoals(const v1::Model& subject, const Study& study) {
  const std::vector<Goal>& goals = study.goals();
  if (goals.empty()) return Refusal("optimize: needs `minimize` or `maximize`, with a measure");
  if (goals.size() > kMaxGoals) return Refusal("optimize: takes at most ", kMaxGoals, " measures");
  if (goals.size() > 1 && study.search().method != search::RealSettings::Method::kNsga2) {
    return Refusal("optimize.algorithm: only `nsga2` takes several measures");
  }
  const std::set<std::string> columns = {"condition",  "condition_name", "replicate",
                                         "generation", "candidate",      "failure"};
  std::set<std::string> names;
  for (const Goal& goal : goals) {
    const std::string key = goal.maximize ? "optimize.maximize" : "optimize.minimize";
    const absl::StatusOr<Measure> measure = FindMeasure(subject, goal.measure);
    DEME_RETURN_IF_ERROR(WithContext(measure.status(), key));
    const std::string quoted = input::Quote(measure->name);
    if (!names.insert(measure->name).second) return Refusal(key, ": ", quoted, " is named twice");
    if (columns.contains(measure->name)) {
      return Refusal(key, ": candidates.csv has a column ", quoted, "; rename the measure");
    }
  }
  return absl::OkStatus();
}

// The reader has checked these, but a task need not come from it.
bool IsFactorOf(const Model& subject, const v1::Sample::Factor& factor) {
  const absl::StatusOr<input::KeyPath> key = input::KeyPath().Below(factor.name(), {});
  if (!key.ok() || !key->IsWithin(input::KeyPath::Known(subject.name)) ||
      key->shape() != input::Shape::kValue) {
    return false;
  }
  if (factor.has_choices()) return !factor.has_size() && input::CheckChoices(*key, {}, factor).ok();
  return factor.size() <= kMaxDimensions && (input::HoldsAnyValue(key->field()) ||
                                             (input::IsNumber(key->field()) && !factor.has_size()));
}

absl::Status CheckSizes(const Study& study) {
  const search::RealSettings& search = study.search();
  if (study.dimensions() > kMaxDimensions) {
    return Refusal("optimize.factors: may have at most ", kMaxDimensions, " dimensions in all");
  }
  if (search.method == search::RealSettings::Method::kCmaEs && !search.separable &&
      study.dimensions() > kMaxDimensionsOfFullForm) {
    return Refusal("optimize.separable: must be true above ", kMaxDimensionsOfFullForm,
                   " dimensions");
  }
  if (search.population < 4 || search.population > kMaxNumbersInGeneration / study.dimensions()) {
    return Refusal("optimize.population: with ", study.dimensions(),
                   " dimensions it must be from 4 to ",
                   kMaxNumbersInGeneration / study.dimensions());
  }
  return absl::OkStatus();
}

int64_t CourseBytes(const v1::Target& target) {
  const size_t values = static_cast<size_t>(RowsOf(target)) * target.series_size();
  return values > kMostValuesOfCourse ? 0 : static_cast<int64_t>(values * sizeof(double));
}

class KeySearches final : public population::SearchSimulator {
 public:
  explicit KeySearches(Headway* headway = nullptr) : headway_(headway) {}

  absl::Status Validate(const v1::Model& settings) const override {
    const v1::Model subject = WithoutSearch(settings);
    DEME_ASSIGN_OR_RETURN(const Simulator* simulator, SimulatorFor(subject));
    DEME_RETURN_IF_ERROR(simulator->Validate(subject));
    const auto& factors = settings.optimize().factors();
    if (factors.empty()) {
      return Refusal(
          "optimize.factors: missing; give model keys, each with a range or choices, "
          "or set `optimize` to none");
    }
    for (const v1::Sample::Factor& factor : factors) {
      if (IsFactorOf(SubjectOf(subject), factor)) continue;
      return Refusal("optimize.factors: ", input::Quote(factor.name()), " cannot be searched");
    }
    const Study study(settings.optimize());
    DEME_RETURN_IF_ERROR(CheckGoals(subject, study));
    return CheckSizes(study);
  }

  std::unique_ptr<population::Problem> MakeProblem(const v1::Model& settings) const override {
    return optimize::MakeProblem(settings, headway_);
  }

  absl::StatusOr<v1::TaskResult> ComputePiece(const v1::PieceTask& task,
                                              Watch& watch) const override {
    if (!task.has_headway()) return SearchSimulator::ComputePiece(task, watch);
    DEME_ASSIGN_OR_RETURN(Headway headway, Headway::Read(task.headway(), watch));
    absl::StatusOr<v1::TaskResult> result =
        KeySearches(&headway).SearchSimulator::ComputePiece(task, watch);
    if (headway.has_stopped()) result = v1::TaskResult();
    if (result.ok()) *result->mutable_headway() = headway.Write();
    return result;
  }

  RunShape Shape(const v1::Model& settings, const v1::Record& record) const override {
    const RunShape subject = SubjectOf(settings).simulator.Shape(WithoutSearch(settings), record);
    const int64_t population = Study(settings.optimize()).search().population;
    return {.last_step = settings.optimize().generations(),
            .counts_steps = true,
            .round_items = population,
            // Each piece brings back a course, and may be of one candidate.
            .state_bytes = population * CourseBytes(settings.target()),
            .runs_programs = subject.runs_programs};
  }

  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                           const v1::Stretch& stretch) const override {
    const Study study(settings.optimize());
    const v1::SearchRecord& search = stretch.search();
    const int64_t rows =
        CountRecordedSteps(stretch.first_step(), stretch.end_step(), record.every());
    const int64_t population = study.search().population;
    const int64_t candidates = (stretch.end_step() - stretch.first_step()) * population;
    if (stretch.block().runs() != 1 || search.best_values_size() != rows ||
        search.mean_values_size() != rows ||
        search.candidates_size() != candidates * study.row_size() ||
        std::cmp_greater(search.best_course_size(), kMostValuesOfCourse) ||
        search.best_size() % study.row_size() != 0 ||
        search.best_size() > population * study.row_size()) {
      return Refusal("the record has a column of the wrong length");
    }
    for (const auto* column :
         {&search.best_values(), &search.mean_values(), &search.candidates(), &search.best()}) {
      if (std::ranges::any_of(*column, [](double value) { return std::isinf(value); })) {
        return Refusal("the record has an infinite value");
      }
    }
    return absl::OkStatus();
  }

  // Searches of earlier releases kept no course.
  void LeaveAsStored(const v1::Stretch& stored, v1::Stretch& computed) const override {
    if (stored.search().best_course().empty()) computed.mutable_search()->clear_best_course();
  }

 private:
  Headway* headway_;
};

}  // namespace

const Simulator& KeySearchSimulator() {
  static const KeySearches simulator;
  return simulator;
}

}  // namespace deme::optimize
