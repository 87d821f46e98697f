#pragma once

// What Evolution Gym's bodies and worlds are made of. Places here are in voxels, and y is up.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace deme::gym {

// The values are the codes in files.
enum class Material : uint8_t { kEmpty, kRigid, kSoft, kHorizontalMuscle, kVerticalMuscle, kFixed };

constexpr bool IsMuscle(Material material) {
  return material == Material::kHorizontalMuscle || material == Material::kVerticalMuscle;
}

// A robot's body, or the shape of another object.
struct Grid {
  int width = 0;
  int height = 0;
  // Indexed row * width + column, top row first.
  std::vector<Material> cells;

  static Grid Filled(int width, int height, Material material);
  // From rows of digits, as in "333|303". Rows of unequal length give a grid that no check passes.
  static Grid FromDigits(std::string_view rows);

  // Empty outside the grid.
  Material at(int row, int column) const {
    const bool inside = row >= 0 && row < height && column >= 0 && column < width;
    return inside ? cells[row * width + column] : Material::kEmpty;
  }
  // The number of actions that a body takes.
  int muscles() const;

  bool operator==(const Grid&) const = default;
};

// Whether all cells are joined by their sides. Requires a grid no larger than a body may be.
bool IsJoined(const Grid& body);

struct Object {
  std::string name;
  // The voxel of the grid's lower left corner.
  int x = 0;
  int y = 0;
  Grid grid;

  bool operator==(const Object&) const = default;
};

// Everything but the robot. The order of the objects reaches the last bits of a result.
struct World {
  std::vector<Object> objects;

  // Null if there is none of that name.
  const Object* Find(std::string_view name) const;

  bool operator==(const World&) const = default;
};

inline constexpr int kMaxBodySide = 10;
inline constexpr int kMaxWorldSide = 1000;
inline constexpr int kMaxWorldObjects = 200;
inline constexpr int kMaxWorldCells = 5000;
// Of the objects' grids together, empty cells included.
inline constexpr size_t kMaxWorldArea = size_t{kMaxWorldSide} * kMaxWorldSide;

}  // namespace deme::gym
