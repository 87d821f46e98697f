#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace deme::voxel {

// The values are the codes in files.
enum class Material : uint8_t { kEmpty, kRigid, kSoft, kHorizontalMuscle, kVerticalMuscle };

inline constexpr int kMaterials = 5;
inline constexpr int kMinSide = 2;
inline constexpr int kMaxSide = 10;
inline constexpr int kMinFilledCells = 4;

constexpr bool IsMuscle(Material material) {
  return material == Material::kHorizontalMuscle || material == Material::kVerticalMuscle;
}

struct Body {
  int width = 5;
  int height = 5;
  // Indexed row * width + column, top row first. Those from `size()` on stay empty.
  std::array<Material, static_cast<size_t>(kMaxSide) * kMaxSide> cells{};

  int size() const { return width * height; }
  // Empty outside the grid.
  Material at(int row, int column) const {
    const bool inside = row >= 0 && row < height && column >= 0 && column < width;
    return inside ? cells[row * width + column] : Material::kEmpty;
  }
  int Count(Material material) const;
  int muscles() const {
    return Count(Material::kHorizontalMuscle) + Count(Material::kVerticalMuscle);
  }

  bool operator==(const Body&) const = default;
};

// The first body rule that is broken, as in "the body has no muscle"; empty for a valid body.
// Takes any width, height and codes, and is cheap enough for rejection sampling.
std::string_view BrokenRule(const Body& body);

}  // namespace deme::voxel
