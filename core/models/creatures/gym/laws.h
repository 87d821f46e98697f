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
inline constexpr double kStepSeconds = kSubsteps / kSubstepsPerSecond;

inline constexpr double kLeastAction = 0.6;
inline constexpr double kMostAction = 1.6;
inline double Clamped(double action) { return std::clamp(action, kLeastAction, kMostAction); }

// In each substep, a spring's rest length is its length moved this share of the way to its target.
inline constexpr double kRelaxation = 0.006;
inline constexpr double kDrag = 0.1;
inline constexpr Vector kGravity{0, -110};

// No position or velocity of a sound episode gets this far from 0, on either axis.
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

// These two take the square of a spring's length.
inline bool IsWithin(const Limit& limit, double square, double natural_length) {
  const double least = limit.least * natural_length;
  const double most = limit.most * natural_length;
  return square >= least * least && square <= most * most;
}

// How far each end of a spring past its limit moves towards the other, as a share of its length.
inline double Excess(const Limit& limit, double square, double natural_length) {
  const double bound =
      (square < natural_length * natural_length ? limit.least : limit.most) * natural_length;
  // The root and the division do not wait for each other.
  return limit.share - limit.share * bound / square * std::sqrt(square);
}

inline double TargetOf(const DrivenSide& side, std::span<const double> actions) {
  return kVoxel * ((actions[side.actions[0]] + actions[side.actions[1]]) / 2);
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

// Whether an episode can go on from these positions or velocities.
inline bool AreBounded(std::span<const Vector> vectors) {
  return std::ranges::all_of(
      vectors, [](Vector v) { return std::abs(v.x) <= kFarthest && std::abs(v.y) <= kFarthest; });
}

}  // namespace deme::gym
