#pragma once

#include <string>
#include <vector>

#include "core/model/measure_statistics.h"
#include "core/results/reader.h"
#include "core/stats/quantiles.h"

namespace deme::results {

// Every measure of one condition, over its counted runs.
class Outcomes {
 public:
  struct Entry {
    MeasureStatistics statistics;
    // Empty unless the measure is a final value.
    stats::Histogram values;
  };

  Outcomes() = default;
  explicit Outcomes(const v1::Model& settings);

  void Add(const StoredBlock& block);

  const std::vector<Entry>& entries() const { return entries_; }
  // Requires a measure that exists.
  const Entry& operator[](const std::string& measure) const;
  // Of no runs if the condition lacks the measure.
  stats::Estimate EstimateOf(const std::string& measure) const;

 private:
  void AddEntriesFor(const v1::PlainRecord& record);

  std::vector<Entry> entries_;
  // The model's. Such measures follow the first `fixed_` entries, in order of name.
  Measure (*open_measure_)(const std::string&) = nullptr;
  size_t fixed_ = 0;
};

}  // namespace deme::results
