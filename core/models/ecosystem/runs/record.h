#pragma once

// For reading a `v1::EcosystemRecord`. Its fixed-point columns (`eaten`, `feed_score`, and the
// speeds of `Sums`) are read with `ecosystem::FromFixed`. Speeds are 0 where a species has no
// creatures, so the means of `Sums` are over the runs that are not at zero.

#include <cstdint>

#include "core/models/ecosystem/simulation/tally.h"
#include "deme/v1/ecosystem.pb.h"

namespace deme {

// Where a value lies in a stretch's columns. `run` counts from the block's first, and `row` is an
// index into the stretch's `RecordedSteps`.
struct EcosystemLayout {
  int64_t rows = 0;
  int64_t species_count = 0;

  int TotalsIndex(int64_t run, int64_t species) const {
    return static_cast<int>(run * species_count + species);
  }
  int SumsIndex(int64_t row, int64_t species) const {
    return static_cast<int>(row * species_count + species);
  }
  int SeriesIndex(int64_t run, int64_t row, int64_t species) const {
    return static_cast<int>((run * rows + row) * species_count + species);
  }
};

// Whether records have the columns for speed.
inline bool HasHeritableSpeed(const v1::Ecosystem& settings) {
  return settings.heredity().speed_step() > 0;
}

}  // namespace deme
