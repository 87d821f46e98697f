#include "core/models/creatures/gym/measures.h"

#include <algorithm>
#include <tuple>

#include "core/math/elementary.h"

namespace deme::gym {
namespace {

// Where a point starts on the centre, rounding decides which way the object counts as turned for
// the whole episode. Adding in fours rounds as Evolution Gym does.
Vector CentreOf(std::span<const Vector> points) {
  Vector sum = points[0];
  size_t i = 1;
  for (; i + 4 <= points.size(); i += 4) {
    sum += (points[i] + points[i + 1]) + (points[i + 2] + points[i + 3]);
  }
  for (; i < points.size(); ++i) sum += points[i];
  return sum / static_cast<double>(points.size());
}

}  // namespace

void Compass::Reset(std::span<const Vector> start) {
  const Vector centre = CentreOf(start);
  arms_.clear();
  total_length_ = 0;
  for (const Vector point : start) {
    arms_.push_back({point - centre, Length(point - centre)});
    total_length_ += arms_.back().length;
  }
}

double Compass::Orientation(std::span<const Vector> points) const {
  const Vector centre = CentreOf(points);
  double angles = 0;
  // A point that starts on the centre makes this undefined, and so not positive.
  double sines = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    const Vector offset = points[i] - centre;
    const double lengths = Length(offset) * arms_[i].length;
    double cosine = Dot(offset, arms_[i].offset) / lengths;
    if (lengths < 1e-7 || cosine > 1) cosine = 0.99999;
    if (cosine < -1) cosine = -0.99999;
    angles += arms_[i].length * ArcCosine(cosine);
    sines += Cross(offset, arms_[i].offset) / lengths;
  }
  const double angle = angles / total_length_;
  return sines > 0 ? 2 * 3.1415926 - angle : angle;
}

// Andrew's monotone chain.
double ConvexHullArea(std::span<const Vector> points) {
  std::vector<Vector> sorted(points.begin(), points.end());
  std::ranges::sort(sorted, {}, [](Vector v) { return std::tuple(v.x, v.y); });
  std::vector<Vector> chain;
  chain.reserve(sorted.size());
  double twice_area = 0;
  for (int half = 0; half < 2; ++half) {
    for (const Vector point : sorted) {
      while (chain.size() > 1 && Cross(chain.back() - chain.end()[-2], point - chain.back()) <= 0)
        chain.pop_back();
      chain.push_back(point);
    }
    for (size_t i = 1; i < chain.size(); ++i)
      twice_area += Cross(chain[i - 1] - points[0], chain[i] - points[0]);
    chain.clear();
    std::ranges::reverse(sorted);
  }
  return twice_area / 2;
}

// The strips of a symmetric robot have their borders on the terrain's points. Working in voxels
// rounds those ties as Evolution Gym does.
void Look(std::span<const Vector> robot, std::span<const Vector> terrain, double direction,
          std::span<double> distances) {
  constexpr double kRange = 5;
  Vector sum;
  for (const Vector point : robot) sum += point / kVoxel;
  const Vector centre = sum / static_cast<double>(robot.size());
  const int sight = static_cast<int>(distances.size() / 2);
  const auto border = [&](int strip) { return centre.x + (strip - sight - 0.5); };
  std::ranges::fill(distances, kRange * kVoxel);
  for (const Vector place : terrain) {
    // Most points are far away, and need no division.
    if (std::abs(place.x - centre.x * kVoxel) > (sight + 1) * kVoxel) continue;
    const Vector point = place / kVoxel;
    const double distance = direction * (point.y - centre.y);
    if (point.x <= border(0) || point.x >= border(2 * sight + 1)) continue;
    if (distance <= 0 || distance >= kRange) continue;
    int strip = 0;
    while (point.x > border(strip + 1)) ++strip;
    if (point.x < border(strip + 1)) {
      distances[strip] = std::min(distances[strip], distance * kVoxel);
    }
  }
}

}  // namespace deme::gym
