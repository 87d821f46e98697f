#include "core/models/ecosystem/results/extinction.h"

#include "core/models/ecosystem/runs/measures.h"

namespace deme::results {
namespace {

// Runs in which a species was never there stay out of its curve.
void AddExtinctions(const StoredBlock& block, std::vector<stats::SurvivalCurve>& curves) {
  if (!block.counted) return;
  for (int64_t run = 0; run < block.block.runs(); ++run) {
    for (int species = 0; species < std::ssize(curves); ++species) {
      const SpeciesTotals totals = EcosystemRun(*block.last, run).totals(species);
      if (totals.population > 0) {
        curves[species].AddSurvivor();
      } else if (totals.was_there()) {
        curves[species].AddEvent(totals.extinct_day);
      }
    }
  }
}

}  // namespace

void EcosystemOutcomes::Reset(const Condition& condition) {
  OutcomesTable::Reset(condition);
  curves_.assign(experiment().ecosystem().species_size(), {});
}

absl::Status EcosystemOutcomes::AddBlock(const Condition& condition, const StoredBlock& block) {
  AddExtinctions(block, curves_);
  return OutcomesTable::AddBlock(condition, block);
}

absl::Status EcosystemOutcomes::EndCondition(const Condition& condition, const RunCounts& counts) {
  DEME_RETURN_IF_ERROR(OutcomesTable::EndCondition(condition, counts));
  // Survivors are censored, so times to extinction have quantiles but no mean.
  for (int species = 0; species < std::ssize(curves_); ++species) {
    const stats::SurvivalCurve& curve = curves_[species];
    if (curve.n() == 0) continue;
    DEME_RETURN_IF_ERROR(AddRow("extinct_day_" + experiment().ecosystem().species(species).name(),
                                curve.n(), counts.failed, stats::kMissing, stats::kMissing,
                                stats::Interval(), curve.Quantile(0), curve.Quantile(0.25),
                                curve.Quantile(0.5), curve.Quantile(0.75), curve.Quantile(1)));
  }
  return absl::OkStatus();
}

ExtinctionTable::ExtinctionTable(const TableContext& context)
    : ConditionTable(
          context, {"species", "day", "at_risk", "extinctions", "survival", "ci_low", "ci_high"}) {}

void ExtinctionTable::Reset(const Condition& /*condition*/) {
  curves_.assign(experiment().ecosystem().species_size(), {});
}

absl::Status ExtinctionTable::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  AddExtinctions(block, curves_);
  return absl::OkStatus();
}

absl::Status ExtinctionTable::EndCondition(const Condition& condition,
                                           const RunCounts& /*counts*/) {
  for (int species = 0; species < std::ssize(curves_); ++species) {
    for (const stats::SurvivalCurve::Point& point : curves_[species].Points(condition.last_step)) {
      DEME_RETURN_IF_ERROR(AddRow(experiment().ecosystem().species(species).name(), point.time,
                                  point.at_risk, point.events, point.survival, point.interval));
    }
  }
  return absl::OkStatus();
}

}  // namespace deme::results
