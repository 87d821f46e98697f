#pragma once

#include <algorithm>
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
  Point step;
  float stride = 0;
  int32_t start_tick = 0;

  // Sets out for `target`, and gives the distance to it.
  float Begin(Point position, Point target, int32_t tick) {
    const float distance = Distance(position, target);
    const float scale = distance > 0 ? stride / distance : 0;
    from = position;
    step = {(target.x - position.x) * scale, (target.y - position.y) * scale};
    start_tick = tick;
    return distance;
  }

  // Where it is before its turn in `tick`. A step longer than `reach` stops at the target.
  Point PositionAt(int32_t tick, Point target, float reach) const {
    const int32_t steps = tick - start_tick;
    if (stride > reach && steps > 0 && steps * double{stride} >= Distance(from, target)) {
      return target;
    }
    const auto count = static_cast<float>(steps);
    return {from.x + count * step.x, from.y + count * step.y};
  }

  // Whether, before its turn in `tick`, what is left of `distance` is less than `reach`. Both sides
  // are exact in doubles.
  bool InReachAt(int32_t tick, float distance, float reach) const {
    return (tick - start_tick) * double{stride} > double{distance} - reach;
  }

  // The first tick after `start_tick` in which that is so. The quotient of these floats cannot
  // round up to a whole number while it is below 2^28, which `kMaxWalkTicks` sees to.
  int32_t ArrivalTick(float distance, float reach) const {
    return start_tick + std::max(static_cast<int32_t>((double{distance} - reach) / stride), 0) + 1;
  }
};

}  // namespace deme::ecosystem
