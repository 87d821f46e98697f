#include "core/results/compared_values.h"

#include "core/experiment/budget.h"
#include "core/experiment/settings.h"
#include "core/math/checksum.h"
#include "core/model/registry.h"
#include "core/results/cost_course.h"
#include "core/results/reader.h"
#include "core/results/reporting.h"

namespace deme::results {
namespace {

class FinalValuesReader final : public Reader {
 public:
  // `course` may be null.
  FinalValuesReader(const CostCourse* course, ComparedValues::AtEnd& values)
      : course_(course), values_(values) {}

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    if (!block.counted) return absl::OkStatus();
    for (int run = 0; run < block.block.runs(); ++run) {
      for (ComparedValues::Column& column : values_.columns) {
        // A failed run keeps its place, so that pairs stay together.
        column.values.resize(block.block.first_replicate() + run, stats::kMissing);
        column.values.push_back(column.measure.value(*block.last, run));
      }
      if (course_ != nullptr) steps_.Add(course_->steps(*block.last, run));
    }
    return absl::OkStatus();
  }

  absl::Status EndJob() override {
    values_.mean_steps = steps_.Mean().mean;
    values_.least_steps = steps_.min();
    return absl::OkStatus();
  }

 private:
  const CostCourse* course_;
  ComparedValues::AtEnd& values_;
  stats::Moments steps_;
};

class ReachedValuesReader final : public Reader {
 public:
  ReachedValuesReader(const CostCourse& course, int64_t record_every, int64_t steps,
                      ComparedValues::AtCost& values)
      : sampler_(course, record_every), steps_(steps), values_(values) {
    for (const CostCourse::Curve& curve : course.curves)
      values.columns.push_back({.measure = {.name = curve.measure}});
  }

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    if (block.counted) sampler_.Add(block);
    return absl::OkStatus();
  }

  absl::Status EndCondition(const Condition& condition, const RunCounts& /*counts*/) override {
    return sampler_.Sample(condition, {&steps_, 1}, [this](const CostSampler::Run& run) {
      if (run.steps < static_cast<double>(steps_)) ++values_.ended_sooner;
      for (size_t i = 0; i < run.values.size(); ++i)
        values_.columns[i].values.push_back(run.values[i]);
    });
  }

 private:
  CostSampler sampler_;
  int64_t steps_;
  ComparedValues::AtCost& values_;
};

CourseHash ApartFromLength(const v1::Model& settings) {
  v1::Experiment rest = ExperimentWith(settings);
  SetLength(0, rest);
  SetBudget(0, rest);
  return Checksum(rest.SerializeAsString());
}

}  // namespace

absl::StatusOr<const ComparedValues::AtEnd*> ComparedValues::Final(int64_t condition) {
  const auto [entry, is_new] = at_ends_.try_emplace(condition);
  AtEnd& values = entry->second;
  if (!is_new) return &values;
  DEME_ASSIGN_OR_RETURN(const auto settings, design_.SharedSettings(condition));
  for (const std::string& name : measures_) {
    DEME_ASSIGN_OR_RETURN(values.columns.emplace_back().measure, FindMeasure(*settings, name));
  }
  const CostCourse* course = design_.model().reporting.Costs();
  if (course != nullptr) {
    values.budget = BudgetOf(*settings);
    values.apart_from_length = ApartFromLength(*settings);
  }
  FinalValuesReader reader(course, values);
  DEME_RETURN_IF_ERROR(ReadResults(design_, source_, {&reader}, OneCondition(condition)));
  return &values;
}

absl::StatusOr<const ComparedValues::AtCost*> ComparedValues::Reached(int64_t condition,
                                                                      int64_t steps) {
  const auto [entry, is_new] = at_costs_.try_emplace({condition, steps});
  if (!is_new) return &entry->second;
  ReachedValuesReader reader(*design_.model().reporting.Costs(),
                             design_.experiment().record().every(), steps, entry->second);
  DEME_RETURN_IF_ERROR(ReadResults(design_, source_, {&reader}, OneCondition(condition)));
  return &entry->second;
}

}  // namespace deme::results
