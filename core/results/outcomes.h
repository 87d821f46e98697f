#pragma once

#include <string>
#include <vector>

#include "core/model/measure_statistics.h"
#include "core/results/reader.h"
#include "core/stats/quantiles.h"
#include "core/stats/survival.h"

namespace deme::results {

// Every measure of one condition, over its counted runs.
class Outcomes {
 public:
  struct Entry {
    MeasureStatistics tally;
    // Empty unless the measure is a final value.
    stats::Histogram values;
  };

  Outcomes() = default;
  explicit Outcomes(const v1::Model& settings);

  void Add(const StoredBlock& block);

  const std::vector<Entry>& entries() const { return entries_; }
  // Requires a measure that exists.
  const Entry& operator[](const std::string& measure) const;

 private:
  std::vector<Entry> entries_;
};

// Adds a block, if it is counted, to each species' curve of time to extinction. Runs in which a
// species was never there stay out of its curve.
void AddExtinctions(const StoredBlock& block, std::vector<stats::SurvivalCurve>& curves);

}  // namespace deme::results
