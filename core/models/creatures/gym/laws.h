#pragma once

// The constants and formulas of Evolution Gym's physics that both engines share.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>

#include "core/math/elementary.h"
#include "core/models/creatures/gym/geometry.h"
#include "core/models/creatures/gym/mesh.h"

namespace deme::gym {

inline constexpr int kSubsteps = 30;
inline constexpr double kSubstepSeconds = 0.0001;
inline constexpr double kSubstepsPerSecond = 10000;

inline constexpr double kLeastAction = 0.6;
inline constexpr double kMostAction = 1.6;

// In each substep, a spring's rest length is its length moved this share of the way to its target.
inline constexpr double kRelaxation = 0.006;
inline constexpr double kDrag = 0.1;
inline constexpr Vector kGravity{0, -110};

// No point of a sound episode gets this far from the origin, on either axis.
inline constexpr double kFarthest = 1e6;

// The lengths that a spring is held between, as shares of its natural length, and the share of any
// excess by which each end is moved.
struct Limit {
  double least;
  double most;
  double share;
};
inline constexpr Limit kSpringLimit{0.75, 1.25, 0.4};
inline constexpr Limit kRigidSideLimit{0.97, 1.03, 0.25};

// How far the start of a spring is moved, and its end the other way. `span` runs from start to end.
inline Vector Correction(const Limit& limit, Vector span, double natural_length) {
  const double least = limit.least * natural_length;
  const double most = limit.most * natural_length;
  const double square = Dot(span, span);
  if (square >= least * least && square <= most * most) return {};
  const double bound = square < least * least ? least : most;
  return (limit.share - limit.share * bound / std::sqrt(square)) * span;
}

inline double TargetOf(const DrivenSide& side, std::span<const double> actions) {
  const auto action = [&](int i) {
    return std::clamp(actions[side.actions[i]], kLeastAction, kMostAction);
  };
  return kVoxel * ((action(0) + action(1)) / 2);
}

// The force on a point below y = 0, where the world has a floor that is no object.
inline Vector Bedrock(Vector position, Vector velocity) {
  const double lift = -1.4e7 * position.y;
  return {-2 * lift * HyperbolicTangent(0.2 * lift * velocity.x), lift};
}

// Whether it counts towards a collapse when the boxes of these two cells of the robot touch.
inline bool AreApart(const Cell& a, const Cell& b) {
  return std::abs(a.row - b.row) > 1 || std::abs(a.column - b.column) > 1;
}

// Whether `point` is in the cell or on its border, given that it is in the cell's box.
inline bool IsInside(Vector point, const Cell& cell, const Vector* positions) {
  const auto turn = [&](int from, int to) {
    const Vector end = positions[cell.corners[to]];
    return Cross(point - end, positions[cell.corners[from]] - end);
  };
  const auto in_triangle = [&](int a, int b, int c) {
    const double first = turn(a, b);
    const double second = turn(b, c);
    const double third = turn(c, a);
    return std::min({first, second, third}) >= 0 || std::max({first, second, third}) <= 0;
  };
  return in_triangle(0, 1, 2) || in_triangle(0, 2, 3);
}

// Whether two segments cross or touch. Those that are nearly parallel never do.
inline bool SegmentsMeet(Vector a_start, Vector a_end, Vector b_start, Vector b_end) {
  const Vector a = a_end - a_start;
  const Vector b = b_end - b_start;
  const double whole = Cross(a, b);
  if (std::abs(whole) < 0.0001) return false;
  const double sign = std::copysign(1, whole);
  const double along_a = sign * Cross(b_start - a_start, b);
  const double along_b = sign * Cross(b_start - a_start, a);
  return std::min(along_a, along_b) >= 0 && std::max(along_a, along_b) <= std::abs(whole);
}

// Where contacts are found, and what they add their forces to. All are by point.
struct ContactArrays {
  const Vector* positions;
  // The whole movement in the last substep, over its duration.
  const Vector* motions;
  Vector* forces;
};

// Adds the forces between a corner of `cell` and the cell `other` that it is inside. Gives the
// corner's depth, which is 0 too if nothing happens.
inline double PushOut(const Cell& cell, int corner, const Cell& other,
                      const ContactArrays& arrays) {
  const auto [positions, motions, forces] = arrays;
  const int point = cell.corner(corner);
  const Vector here = positions[point];
  const Vector before = positions[cell.corner(corner + 3)];
  const Vector after = positions[cell.corner(corner + 1)];

  int nearest = -1;
  double depth = 0;
  Vector tangent;
  for (int side = 0; side < 4; ++side) {
    if ((other.outer_sides >> side & 1) == 0) continue;
    const Vector start = positions[other.corner(side)];
    const Vector end = positions[other.corner(side + 1)];
    if (!SegmentsMeet(here, before, start, end) && !SegmentsMeet(here, after, start, end)) continue;
    const Vector along = (end - start) / Length(end - start);
    const double distance = std::abs(Cross(along, here - start));
    if (nearest >= 0 && distance >= depth) continue;
    nearest = side;
    depth = distance;
    tangent = along;
  }
  if (nearest < 0) return 0;

  const Vector normal{-tangent.y, tangent.x};
  const double push = 2.1e6 * (0.005 + depth);
  const double friction =
      -240 * push * HyperbolicTangent(Dot(tangent, motions[point]) / (0.2 * push));
  const double times = cell.part == other.part ? 2 : 1;
  forces[point] +=
      times * ((push - 140 * Dot(normal, motions[point])) * normal + friction * tangent);
  for (const int end : {other.corner(nearest), other.corner(nearest + 1)}) {
    forces[end] -=
        times * ((push / 2 + 70 * Dot(normal, motions[end])) * normal + friction / 2 * tangent);
  }
  return depth;
}

}  // namespace deme::gym
