#include "core/models/creatures/voxel/body.h"

#include <algorithm>

namespace deme::voxel {
namespace {

// One bit for each cell, with a spare column so that a shift never wraps into the next row.
using CellSet = __uint128_t;
constexpr int kStride = kMaxSide + 1;

bool IsJoined(CellSet cells) {
  CellSet reached = cells & -cells;
  for (CellSet before = 0; reached != before;) {
    before = reached;
    reached |= (reached << 1 | reached >> 1 | reached << kStride | reached >> kStride) & cells;
  }
  return reached == cells;
}

}  // namespace

int Body::Count(Material material) const {
  return static_cast<int>(std::count(cells.begin(), cells.begin() + size(), material));
}

std::string_view BrokenRule(const Body& body) {
  if (std::min(body.width, body.height) < kMinSide ||
      std::max(body.width, body.height) > kMaxSide) {
    return "the body's grid must have 2 to 10 rows and 2 to 10 columns";
  }
  CellSet filled = 0;
  int count = 0;
  bool has_muscle = false;
  for (int row = 0; row < body.height; ++row) {
    uint32_t filled_in_row = 0;
    for (int column = 0; column < body.width; ++column) {
      const Material material = body.cells[row * body.width + column];
      if (material > Material::kVerticalMuscle)
        return "the body has a material code outside 0 to 4";
      const bool is_filled = material != Material::kEmpty;
      filled_in_row |= uint32_t{is_filled} << column;
      count += is_filled;
      has_muscle |= IsMuscle(material);
    }
    filled |= CellSet{filled_in_row} << (row * kStride);
  }
  if (count < kMinFilledCells) return "the body has fewer than 4 cells";
  if (!has_muscle) return "the body has no muscle (material 3 or 4)";
  if (!IsJoined(filled)) return "the body's cells are not all joined through edges";
  return {};
}

}  // namespace deme::voxel
