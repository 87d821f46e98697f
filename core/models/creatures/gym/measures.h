#pragma once

// What Evolution Gym's observations and rewards measure on a set of points.

#include <span>
#include <vector>

#include "core/models/creatures/gym/geometry.h"

namespace deme::gym {

// Tells how far an object has turned anticlockwise, from 0 to 2 pi. Near 0, rounding decides which
// of those it gives.
class Compass {
 public:
  void Reset(std::span<const Vector> start);
  double Orientation(std::span<const Vector> points) const;

 private:
  struct Arm {
    Vector offset;
    double length;
  };
  // From the centre to each point at the start.
  std::vector<Arm> arms_;
  double total_length_ = 0;
};

double ConvexHullArea(std::span<const Vector> points);

// Fills an odd number of `distances`, one for each voxel-wide strip around the robot's centre, with
// the way to the nearest of `terrain` below it (`direction` -1) or above it (+1). Sight ends at
// five voxels.
void Look(std::span<const Vector> robot, std::span<const Vector> terrain, double direction,
          std::span<double> distances);

}  // namespace deme::gym
