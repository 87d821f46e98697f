#pragma once

// How the tuned engine groups springs in fours, so that each point still gets its forces in the
// mesh's order.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/gym/mesh.h"

namespace deme::gym {

inline constexpr int kBunchSize = 4;

struct BunchPlan {
  enum class Kind : uint8_t {
    // A cell's right side, bottom and diagonals, which share its four corners. It also adds the
    // forces of its top and its left side, if no earlier cell has those.
    kCell,
    // Such tops and left sides. They leave their forces with their cells, which come later.
    kRim,
    // Any springs that follow one another.
    kLoose,
  };

  enum RimSide { kTop, kLeft };
  struct Owner {
    int bunch;
    RimSide side;
  };

  Kind kind;
  int size = 0;
  // Indices into the mesh's springs.
  std::array<int, kBunchSize> springs;
  // For each spring of a rim.
  std::array<Owner, kBunchSize> owners;
};

// Adds bunches that hold the chosen springs, which are in the mesh's order.
void AddBunches(const Mesh& mesh, std::span<const int> chosen, std::vector<BunchPlan>& bunches);

}  // namespace deme::gym
