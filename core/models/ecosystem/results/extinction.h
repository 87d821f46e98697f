#pragma once

// The tables that need each species' time to extinction.

#include <vector>

#include "core/results/outcome_tables.h"
#include "core/stats/survival.h"

namespace deme::results {

// outcomes.csv, with rows for those times after the measures.
class EcosystemOutcomes final : public OutcomesTable {
 public:
  using OutcomesTable::OutcomesTable;

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override;
  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override;

 private:
  void Reset(const Condition& condition) override;

  std::vector<stats::SurvivalCurve> curves_;
};

// extinction.csv: Kaplan-Meier curves.
class ExtinctionTable final : public ConditionTable {
 public:
  explicit ExtinctionTable(const TableContext& context);

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override;
  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override;

 private:
  void Reset(const Condition& condition) override;

  std::vector<stats::SurvivalCurve> curves_;
};

}  // namespace deme::results
