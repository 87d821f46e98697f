#include "core/results/outcomes.h"

#include <algorithm>
#include <utility>

#include "core/model/registry.h"

namespace deme::results {

Outcomes::Outcomes(const v1::Model& settings) {
  for (Measure& measure : ModelOf(settings).measures(settings))
    entries_.push_back({MeasureStatistics(std::move(measure))});
}

void Outcomes::Add(const StoredBlock& block) {
  if (!block.counted) return;
  for (Entry& entry : entries_) {
    const bool keeps_values = entry.statistics.measure().kind == Measure::Kind::kFinalValue;
    entry.statistics.Add(*block.last, [&](double value) {
      if (keeps_values) entry.values.Add(value);
    });
  }
}

const Outcomes::Entry& Outcomes::operator[](const std::string& measure) const {
  return *std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.statistics.measure().name == measure; });
}

stats::Estimate Outcomes::EstimateOf(const std::string& measure) const {
  for (const Entry& entry : entries_) {
    if (entry.statistics.measure().name == measure) return entry.statistics.estimate();
  }
  return {};
}

}  // namespace deme::results
