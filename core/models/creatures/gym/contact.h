#pragma once

#include <vector>

#include "core/models/creatures/gym/geometry.h"
#include "core/models/creatures/gym/mesh.h"

namespace deme::gym {

// All are by point.
struct ContactArrays {
  const Vector* positions;
  // One substep before.
  const Vector* earlier_positions;
  Vector* forces;
};

// Takes an outer cell, and a point in its box that is none of its corners. If they are in contact,
// adds the forces between them. Gives the depth if either belongs to the robot or the load, else 0.
double Collide(const Mesh& mesh, int point, const Cell& cell, const ContactArrays& arrays);

// For each point of the part, whether it has a share in a contact at these positions.
std::vector<bool> PointsInContact(const Mesh& mesh, const Part& part,
                                  const std::vector<Vector>& positions);

}  // namespace deme::gym
