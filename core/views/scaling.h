#pragma once

// One experiment's time at several thread counts.

#include <string>
#include <vector>

#include "core/results/table.h"

namespace deme::views {

struct ScalingPoint {
  int64_t threads = 0;
  double seconds = 0;
  double cpu_seconds = 0;
  std::string digest;
  // These two are `AddSpeedups`'s.
  double speedup = 0;
  double efficiency = 0;
};

// The points are in order of threads. The first counts as fully efficient.
void AddSpeedups(std::vector<ScalingPoint>& points);

absl::Status WriteScalingTable(const std::vector<ScalingPoint>& points, results::RowSink& sink);
// Speed-up and efficiency side by side. Requires a point.
std::string ScalingSvg(const std::vector<ScalingPoint>& points);

}  // namespace deme::views
