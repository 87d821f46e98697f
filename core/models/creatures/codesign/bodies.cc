// The part of design.h that is about bodies.

#include <algorithm>
#include <array>
#include <utility>

#include "core/models/creatures/codesign/blocks.h"
#include "core/models/creatures/codesign/design.h"

namespace deme::codesign {
namespace {

using gym::Material;

// A grid of one cell has only two bodies, so a change may not be found.
constexpr int kTriesAtBody = 50;

Material RandomMuscle(Random& random) {
  return random.Chance(0.5) ? Material::kHorizontalMuscle : Material::kVerticalMuscle;
}

Material RandomMaterial(Random& random) {
  const double lot = random.Uniform();
  if (lot < 0.35) return Material::kEmpty;
  if (lot < 0.55) return lot < 0.47 ? Material::kRigid : Material::kSoft;
  return RandomMuscle(random);
}

void Paint(const std::vector<size_t>& cells, Random& random, Design& design) {
  const Material material = RandomMaterial(random);
  const size_t model = NeighbouringMuscle(design.body, cells.front(), random);
  for (const size_t cell : cells) {
    if (IsMuscle(std::exchange(design.body.cells[cell], material))) continue;
    for (ppo::Routine::Act& act : design.routine.acts) act.waves[cell] = act.waves[model];
  }
}

// Moves the cells on one side of a cut by one place, with their waves. That stretches or shrinks a
// limb, or moves the whole body.
void Slide(Random& random, Design& design) {
  const Design before = design;
  const gym::Grid& grid = before.body;
  const bool is_sideways = random.Chance(0.5);
  const int size = is_sideways ? grid.width : grid.height;
  const auto cut = static_cast<int>(random.Below(size));
  const bool moves_first_part = random.Chance(0.5);
  const int step = random.Chance(0.5) ? 1 : -1;
  for (int cell = 0; cell < std::ssize(grid.cells); ++cell) {
    const int place = is_sideways ? cell % grid.width : cell / grid.width;
    if (moves_first_part ? place > cut : place < cut) continue;
    if (place + step < 0 || place + step >= size) {
      design.body.cells[cell] = Material::kEmpty;
      continue;
    }
    const int source = cell + step * (is_sideways ? 1 : grid.width);
    design.body.cells[cell] = grid.cells[source];
    for (size_t i = 0; i < before.routine.acts.size(); ++i) {
      design.routine.acts[i].waves[cell] = before.routine.acts[i].waves[source];
    }
  }
}

template <typename Change>
void ChangeUntilNewBody(Design& design, const Change& change) {
  for (int i = 0; i < kTriesAtBody; ++i) {
    Design changed = design;
    change(changed);
    if (changed.body == design.body || !IsBody(changed.body)) continue;
    design = std::move(changed);
    return;
  }
}

}  // namespace

bool IsBody(const gym::Grid& grid) { return grid.muscles() > 0 && IsJoined(grid); }

bool IsSmall(const gym::Grid& body) {
  return std::ranges::count(body.cells, Material::kEmpty) * 2 > std::ssize(body.cells);
}

gym::Grid RandomBody(int width, int height, Random& random) {
  constexpr int kMostBlocks = 5;
  while (true) {
    gym::Grid body = gym::Grid::Filled(width, height, RandomMuscle(random));
    for (uint32_t blocks = random.Below(kMostBlocks) + 1; blocks > 0; --blocks) {
      const Material material = RandomMaterial(random);
      for (const size_t cell : RandomBlock(body, gym::kMaxBodySide, random)) {
        body.cells[cell] = material;
      }
    }
    if (IsBody(body)) return body;
  }
}

gym::Grid RandomLargeBody(int width, int height, Random& random) {
  while (true) {
    if (gym::Grid body = RandomBody(width, height, random); !IsSmall(body)) return body;
  }
}

void ChangeCell(Random& random, Design& design) {
  ChangeUntilNewBody(design, [&](Design& changed) {
    Paint(RandomBlock(changed.body, 1, random), random, changed);
  });
}

void ChangeBody(Random& random, Design& design) {
  const double lot = random.Uniform();
  ChangeUntilNewBody(design, [&](Design& changed) {
    if (lot < 0.15) return Slide(random, changed);
    Paint(RandomBlock(changed.body, lot < 0.6 ? 1 : 3, random), random, changed);
  });
}

size_t NeighbouringMuscle(const gym::Grid& body, size_t cell, Random& random) {
  const int row = static_cast<int>(cell) / body.width;
  const int column = static_cast<int>(cell) % body.width;
  std::vector<size_t> muscles;
  for (const auto& [r, c] : std::array<std::pair<int, int>, 4>{
           {{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}}}) {
    if (IsMuscle(body.at(r, c))) muscles.push_back(r * body.width + c);
  }
  return muscles.empty() ? cell : muscles[random.Below(muscles.size())];
}

}  // namespace deme::codesign
