#pragma once

#include <cstdint>
#include <vector>

#include "core/models/ecosystem/simulation/tally.h"
#include "core/models/ecosystem/simulation/world.h"
#include "deme/v1/ecosystem.pb.h"

namespace deme {

// A run on its way through a stretch, with the rows that it has recorded.
struct RecordedRun {
  struct Cell {
    ecosystem::DayTally tally;
    // The standard deviation is that of the creatures themselves, so it divides by their number.
    double mean_speed = 0;
    double sd_speed = 0;
  };

  // Adds a row for the day that `world` has just finished.
  void Record(const std::vector<ecosystem::DayTally>& tallies, bool with_speeds);

  ecosystem::World world;
  // Indexed [row][species].
  std::vector<Cell> cells;
};

// Adds a run to a block's record. It has at least one row, and as many as the runs before it.
void AppendRun(const RecordedRun& run, bool with_series, bool with_speeds,
               v1::EcosystemRecord& record);

// The further columns of a run whose events remove creatures.
void AppendRemovals(const RecordedRun& run, bool with_series, v1::EcosystemRecord& record);

}  // namespace deme
