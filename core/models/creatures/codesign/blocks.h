#pragma once

#include <algorithm>
#include <vector>

#include "core/math/random.h"
#include "core/models/creatures/gym/world.h"

namespace deme::codesign {

// The cells of a random rectangle, whose sides are at most so long. It may hang over the grid's
// edge, so that the cells there are covered as often as the others.
inline std::vector<size_t> RandomBlock(const gym::Grid& grid, int longest, Random& random) {
  const auto span = [&](int size) {
    const auto length = static_cast<int>(random.Below(std::min(longest, size))) + 1;
    const int first = static_cast<int>(random.Below(size + length - 1)) - (length - 1);
    return std::pair(std::max(first, 0), std::min(first + length, size));
  };
  const auto [left, right] = span(grid.width);
  const auto [top, bottom] = span(grid.height);
  std::vector<size_t> cells;
  for (int row = top; row < bottom; ++row) {
    for (int column = left; column < right; ++column) cells.push_back(row * grid.width + column);
  }
  return cells;
}

}  // namespace deme::codesign
