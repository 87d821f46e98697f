#pragma once

#include "core/results/cost_course.h"
#include "core/results/table_writer.h"

namespace deme::results {

inline constexpr char kCostTableName[] = "summary_by_steps";

// Writes summary_by_steps.csv: what a condition's runs had reached at up to 200 round costs. A
// finished run takes part up to the first of those that is not below its own.
class CostTable final : public ConditionTable {
 public:
  // The design's model has `Reporting::Costs`.
  explicit CostTable(const TableContext& context);

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override;
  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override;

 private:
  void Reset(const Condition& condition) override;

  const CostCourse& course_;
  CostSampler sampler_;
};

}  // namespace deme::results
