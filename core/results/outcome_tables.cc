#include "core/results/outcome_tables.h"

#include <optional>

#include "core/models/ecosystem/runs/measures.h"
#include "core/results/outcomes.h"

namespace deme::results {
namespace {

using stats::kMissing;

Columns ConditionColumns(const v1::Experiment& experiment) {
  Columns columns = {"replicates", "n", "done", "partial", "failed"};
  if (experiment.has_stop_when()) columns.emplace_back("precise");
  if (experiment.has_ecosystem()) columns.emplace_back("dominant");
  return columns;
}

class Conditions final : public ConditionTable {
 public:
  explicit Conditions(const TableContext& context)
      : ConditionTable(context, ConditionColumns(context.design.experiment())) {}

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    if (!block.counted || populations_.empty()) return absl::OkStatus();
    for (int64_t index = 0; index < block.block.runs(); ++index) {
      const EcosystemRun run(block.stretches.back(), index);
      for (size_t i = 0; i < populations_.size(); ++i) populations_[i] += run.populations()[i];
    }
    return absl::OkStatus();
  }

  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override {
    Put(context().design.Replicates(condition.index), counts.counted, counts.done, counts.partial,
        counts.failed);
    if (experiment().has_stop_when()) Put(counts.precise);
    if (const std::optional<int> dominant = DominantSpecies(populations_)) {
      Put(experiment().ecosystem().species(*dominant).name());
    }
    return EndRow();
  }

 private:
  void Reset(const Condition& /*condition*/) override {
    populations_.assign(experiment().ecosystem().species_size(), 0);
  }

  // Final, by species, summed over runs.
  std::vector<uint64_t> populations_;
};

// A table that needs each species' time to extinction. An evolution has no species.
class CurvesTable : public ConditionTable {
 public:
  using ConditionTable::ConditionTable;

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    AddExtinctions(block, curves_);
    return absl::OkStatus();
  }

 protected:
  void Reset(const Condition& /*condition*/) override {
    curves_.assign(experiment().ecosystem().species_size(), {});
  }

  const std::vector<stats::SurvivalCurve>& curves() const { return curves_; }

 private:
  std::vector<stats::SurvivalCurve> curves_;
};

class OutcomesTable final : public CurvesTable {
 public:
  explicit OutcomesTable(const TableContext& context)
      : CurvesTable(context, {"measure", "n", "failed", "mean", "sd", "ci_low", "ci_high", "min",
                              "q1", "median", "q3", "max"}) {}

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override {
    outcomes_.Add(block);
    return CurvesTable::AddBlock(condition, block);
  }

  absl::Status EndCondition(const Condition& /*condition*/, const RunCounts& counts) override {
    for (const auto& [tally, values] : outcomes_.entries()) {
      const stats::Estimate estimate = tally.estimate();
      if (estimate.n == 0) continue;
      DEME_RETURN_IF_ERROR(AddRow(tally.measure().name, estimate.n, counts.failed, estimate.mean,
                                  estimate.sd, estimate.interval, tally.moments().min(),
                                  values.Quantile(0.25), values.Quantile(0.5),
                                  values.Quantile(0.75), tally.moments().max()));
    }
    // Survivors are censored, so times to extinction have quantiles but no mean.
    for (int species = 0; species < std::ssize(curves()); ++species) {
      const stats::SurvivalCurve& curve = curves()[species];
      if (curve.n() == 0) continue;
      DEME_RETURN_IF_ERROR(AddRow("extinct_day_" + experiment().ecosystem().species(species).name(),
                                  curve.n(), counts.failed, kMissing, kMissing, stats::Interval(),
                                  curve.Quantile(0), curve.Quantile(0.25), curve.Quantile(0.5),
                                  curve.Quantile(0.75), curve.Quantile(1)));
    }
    return absl::OkStatus();
  }

 private:
  void Reset(const Condition& condition) override {
    outcomes_ = Outcomes(condition.settings);
    CurvesTable::Reset(condition);
  }

  Outcomes outcomes_;
};

class Extinction final : public CurvesTable {
 public:
  explicit Extinction(const TableContext& context)
      : CurvesTable(context,
                    {"species", "day", "at_risk", "extinctions", "survival", "ci_low", "ci_high"}) {
  }

  absl::Status EndCondition(const Condition& condition, const RunCounts& /*counts*/) override {
    for (int species = 0; species < std::ssize(curves()); ++species) {
      for (const stats::SurvivalCurve::Point& point :
           curves()[species].Points(condition.last_step)) {
        DEME_RETURN_IF_ERROR(AddRow(experiment().ecosystem().species(species).name(), point.time,
                                    point.at_risk, point.events, point.survival, point.interval));
      }
    }
    return absl::OkStatus();
  }
};

}  // namespace

std::unique_ptr<Reader> ConditionsWriter(const TableContext& context) {
  return std::make_unique<Conditions>(context);
}

std::unique_ptr<Reader> OutcomesWriter(const TableContext& context) {
  return std::make_unique<OutcomesTable>(context);
}

std::unique_ptr<Reader> ExtinctionWriter(const TableContext& context) {
  return std::make_unique<Extinction>(context);
}

}  // namespace deme::results
