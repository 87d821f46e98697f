// Bodies on the full lattice of their grid, where what a body lacks has no effect.

#if defined(DEME_VOXEL_LATTICE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_LATTICE_INL_H
#undef DEME_VOXEL_LATTICE_INL_H
#else
#define DEME_VOXEL_LATTICE_INL_H
#endif

#include <vector>

#include "core/models/creatures/voxel/rules.h"
#include "core/models/creatures/voxel/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

// Corners that a body lacks wait at this height, each at an x of its own. There they meet nothing,
// gravity is lost in rounding, and their springs have a length to divide by.
inline constexpr float kParkingHeight = 0x1p50F;

// All zero where the body has none.
struct Spring {
  StoredFloats stiffness;
  // Stiffness times rest length.
  StoredFloats preload;
  StoredFloats damping;
};

// What each physics step needs of a corner, and of the cell below and right of it.
struct Site {
  StoredPoints position;
  StoredPoints velocity;
  Spring right;
  Spring down;
  Spring diagonals;
};

// What only control steps need of them.
struct Layout {
  StoredMask has_corner;
  StoredMask has_right;
  StoredMask has_cell;
  // See `EdgeRule::shares`.
  StoredFloats right_shares[2];
  StoredFloats down_shares[2];
};

struct Lattice {
  explicit Lattice(const StepConstants& rules)
      : width(rules.width),
        height(rules.height),
        stride(width + 1),
        size(stride * (height + 1)),
        sites(size),
        layouts(size) {}

  // Puts a body into a lane, at rest.
  void Load(int lane, const StepConstants& rules, const Body& body, Point start) {
    const auto load_spring = [&](Spring& spring, bool exists, float stiffness, float rest) {
      spring.stiffness[lane] = stiffness;
      spring.preload[lane] = stiffness * rest;
      spring.damping[lane] = exists ? rules.damping : 0;
    };
    int corners = 0;
    for (int row = 0, index = 0; row <= height; ++row) {
      for (int column = 0; column <= width; ++column, ++index) {
        Site& site = sites[index];
        Layout& layout = layouts[index];
        const bool has_corner = HasCorner(body, row, column);
        const Point place = {static_cast<float>(column), static_cast<float>(-row)};
        site.position.Set(
            lane, has_corner ? start + place : Point{static_cast<float>(index), kParkingHeight});
        site.velocity.Set(lane, {});
        corners += has_corner;

        const Material own = body.at(row, column);
        const EdgeRule right =
            rules.Edge(body.at(row - 1, column), own, Material::kHorizontalMuscle);
        const EdgeRule down = rules.Edge(body.at(row, column - 1), own, Material::kVerticalMuscle);
        load_spring(site.right, right.exists, right.stiffness, 1);
        load_spring(site.down, down.exists, down.stiffness, 1);
        load_spring(site.diagonals, own != Material::kEmpty, rules.DiagonalStiffness(own),
                    std::sqrt(2.0F));
        layout.has_corner.Set(lane, has_corner);
        layout.has_right.Set(lane, right.exists);
        layout.has_cell.Set(lane, own != Material::kEmpty);
        for (const int side : {0, 1}) {
          layout.right_shares[side][lane] = right.shares[side];
          layout.down_shares[side][lane] = down.shares[side];
        }
      }
    }
    corner_count[lane] = static_cast<float>(std::max(corners, 1));
  }

  // In cells.
  const int width;
  const int height;
  // In corners, which are indexed row * stride + column.
  const int stride;
  const int size;
  std::vector<Site> sites;
  std::vector<Layout> layouts;
  StoredFloats corner_count{};
};

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
