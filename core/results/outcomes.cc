#include "core/results/outcomes.h"

#include <algorithm>
#include <utility>

#include "core/model/registry.h"
#include "core/results/measure_choice.h"

namespace deme::results {

Outcomes::Outcomes(const v1::Model& settings) : open_measure_(ModelOf(settings).open_measure) {
  for (Measure& measure : ModelOf(settings).measures(settings))
    entries_.push_back({MeasureStatistics(std::move(measure))});
  fixed_ = entries_.size();
}

void Outcomes::AddEntriesFor(const v1::PlainRecord& record) {
  const auto name_of = [](const Entry& entry) -> const std::string& {
    return entry.statistics.measure().name;
  };
  for (const std::string& name : record.measure_names()) {
    const auto open = entries_.begin() + static_cast<ptrdiff_t>(fixed_);
    if (std::ranges::find(entries_.begin(), open, name, name_of) != open) continue;
    const auto place = std::ranges::lower_bound(open, entries_.end(), name, {}, name_of);
    if (place != entries_.end() && name_of(*place) == name) continue;
    if (entries_.size() < kMostOpenMeasures)
      entries_.insert(place, {MeasureStatistics(open_measure_(name))});
  }
}

void Outcomes::Add(const StoredBlock& block) {
  if (!block.counted) return;
  if (open_measure_ != nullptr) AddEntriesFor(block.last->plain());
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
