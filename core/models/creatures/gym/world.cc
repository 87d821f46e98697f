#include "core/models/creatures/gym/world.h"

#include <algorithm>
#include <bitset>

namespace deme::gym {

Grid Grid::Filled(int width, int height, Material material) {
  return {width, height, std::vector(static_cast<size_t>(width) * height, material)};
}

Grid Grid::FromDigits(std::string_view rows) {
  Grid grid{.width = static_cast<int>(std::min(rows.find('|'), rows.size())), .height = 1};
  for (const char digit : rows) {
    if (digit != '|') {
      grid.cells.push_back(static_cast<Material>(digit - '0'));
    } else if (std::ssize(grid.cells) != int64_t{grid.width} * grid.height++) {
      return {};
    }
  }
  return grid;
}

int Grid::muscles() const { return static_cast<int>(std::ranges::count_if(cells, IsMuscle)); }

bool IsJoined(const Grid& body) {
  // A spare column keeps the rows from running into each other.
  constexpr size_t kStride = kMaxBodySide + 1;
  std::bitset<kStride * kMaxBodySide> filled;
  decltype(filled) reached;
  for (int row = 0; row < body.height; ++row) {
    for (int column = 0; column < body.width; ++column) {
      filled[row * kStride + column] = body.at(row, column) != Material::kEmpty;
      if (reached.none()) reached = filled;
    }
  }
  for (decltype(filled) last; reached != last;) {
    last = reached;
    reached = (last | last << 1 | last >> 1 | last << kStride | last >> kStride) & filled;
  }
  return reached == filled;
}

const Object* World::Find(std::string_view name) const {
  const auto found = std::ranges::find(objects, name, &Object::name);
  return found == objects.end() ? nullptr : &*found;
}

}  // namespace deme::gym
