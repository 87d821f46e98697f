#include "core/results/outcomes.h"

#include <algorithm>
#include <utility>

#include "core/model/registry.h"
#include "core/models/ecosystem/runs/measures.h"

namespace deme::results {

Outcomes::Outcomes(const v1::Model& settings) {
  for (Measure& measure : ModelOf(settings).measures(settings))
    entries_.push_back({MeasureStatistics(std::move(measure))});
}

void Outcomes::Add(const StoredBlock& block) {
  if (!block.counted) return;
  for (Entry& entry : entries_) {
    const bool keeps_values = entry.tally.measure().kind == Measure::Kind::kFinalValue;
    entry.tally.Add(block.stretches.back(), [&](double value) {
      if (keeps_values) entry.values.Add(value);
    });
  }
}

const Outcomes::Entry& Outcomes::operator[](const std::string& measure) const {
  return *std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.tally.measure().name == measure; });
}

void AddExtinctions(const StoredBlock& block, std::vector<stats::SurvivalCurve>& curves) {
  if (!block.counted) return;
  for (int64_t run = 0; run < block.block.runs(); ++run) {
    for (int species = 0; species < std::ssize(curves); ++species) {
      const SpeciesTotals totals = EcosystemRun(block.stretches.back(), run).totals(species);
      if (totals.population > 0) {
        curves[species].AddSurvivor();
      } else if (totals.was_there()) {
        curves[species].AddEvent(totals.extinct_day);
      }
    }
  }
}

}  // namespace deme::results
