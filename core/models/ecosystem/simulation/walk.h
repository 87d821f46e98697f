#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "core/models/ecosystem/simulation/script.h"

namespace deme::ecosystem {

inline float SquaredDistance(Point from, Point to) {
  const float dx = to.x - from.x;
  const float dy = to.y - from.y;
  return dx * dx + dy * dy;
}

inline float Distance(Point from, Point to) { return std::sqrt(SquaredDistance(from, to)); }

// The length of one step. The cap is longer than any world, and keeps the arithmetic finite.
inline float Stride(float speed, double tick_rate) {
  return static_cast<float>(std::min(speed / tick_rate, 1e6));
}

// A straight walk in equal steps, the first of which is taken in `start_tick`.
struct Walk {
  Point from;
  float stride = 0;
  // One step's share of the whole way; 0 if there is no way to go.
  float share = 0;
  int32_t start_tick = 0;
  // When it will sit down, unless it is turned away.
  int32_t arrival_tick = 0;

  // For a target at `distance`. The steps agree exactly with `IsInReach`: a quotient of such
  // numbers cannot round up to a whole number while it is below 2^28, which `kMaxWalkTicks` sees
  // to.
  void Plan(float distance, float reach) {
    share = distance > 0 ? stride / distance : 0;
    const double gap = std::max(double{distance} - reach, 0.0);
    arrival_tick = start_tick + static_cast<int32_t>(gap / stride) + 1;
  }

  // Where it is before its turn in `tick`. A step longer than `reach` stops at the target.
  Point PositionAt(int32_t tick, Point target, float reach) const {
    const int32_t steps = tick - start_tick;
    if (stride > reach && steps > 0 && steps * double{stride} >= Distance(from, target)) {
      return target;
    }
    const Point step = {(target.x - from.x) * share, (target.y - from.y) * share};
    const auto count = static_cast<float>(steps);
    return {from.x + count * step.x, from.y + count * step.y};
  }
};

// Whether `steps` leave less than `reach` of `distance`. Both sides are exact in doubles.
inline bool IsInReach(int32_t steps, float stride, float distance, float reach) {
  return steps * double{stride} > double{distance} - reach;
}

// Walkers are handled in batches of at most this many.
inline constexpr int kBatchSize = 32;

template <typename Number>
using Batch = std::array<Number, kBatchSize>;

}  // namespace deme::ecosystem
