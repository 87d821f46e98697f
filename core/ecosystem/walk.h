#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "core/ecosystem/script.h"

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

struct WalkPlans {
  alignas(32) Batch<float> share{};
  // The least positive number that is in reach.
  alignas(32) Batch<int32_t> steps{};
};

// Plans the first `count` walks of a batch.
void PlanWalks(int count, const Batch<float>& stride, const Batch<float>& squared_distance,
               float reach, WalkPlans& plans);

}  // namespace deme::ecosystem
