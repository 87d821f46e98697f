#include "core/models/creatures/gym/bunches.h"

#include <optional>

namespace deme::gym {
namespace {

// The springs that one cell adds to a mesh.
struct CellSprings {
  std::array<int, kBunchSize> own;
  // By `RimSide`.
  std::array<std::optional<int>, 2> rim;
  size_t count;
};

// Whether `chosen` begins with a cell's top, right, bottom, left and diagonals, in that order. The
// top is there only if `has_top`, and the left side may be missing.
std::optional<CellSprings> LeadingCell(const Mesh& mesh, std::span<const int> chosen,
                                       bool has_top) {
  const size_t right = has_top ? 1 : 0;
  if (chosen.size() < right + kBunchSize) return std::nullopt;
  const auto spring = [&](size_t i) -> const Spring& { return mesh.springs[chosen[i]]; };
  const auto joins = [&](size_t i, int a, int b) {
    return i < chosen.size() && spring(i).a == a && spring(i).b == b;
  };
  const int top_right = spring(right).a;
  const int bottom_right = spring(right).b;
  const int bottom_left = spring(right + 1).b;
  const bool has_left = spring(right + 2).a == bottom_left;
  const size_t diagonal = right + (has_left ? 3 : 2);
  const int top_left = spring(diagonal).a;
  if (!joins(right + 1, bottom_right, bottom_left) || !joins(diagonal, top_left, bottom_right) ||
      !joins(diagonal + 1, top_right, bottom_left) || (has_top && !joins(0, top_left, top_right)) ||
      (has_left && !joins(right + 2, bottom_left, top_left)) || top_left == top_right ||
      top_left == bottom_left) {
    return std::nullopt;
  }
  return CellSprings{{chosen[right], chosen[right + 1], chosen[diagonal], chosen[diagonal + 1]},
                     {has_top ? std::optional(chosen[0]) : std::nullopt,
                      has_left ? std::optional(chosen[right + 2]) : std::nullopt},
                     diagonal + 2};
}

}  // namespace

void AddBunches(const Mesh& mesh, std::span<const int> chosen, std::vector<BunchPlan>& bunches) {
  using enum BunchPlan::Kind;
  // The bunches that may take further springs.
  std::optional<size_t> rim;
  std::optional<size_t> loose;
  const auto add = [&](std::optional<size_t>& open, BunchPlan::Kind kind, int spring) -> auto& {
    if (!open || bunches[*open].size == kBunchSize) {
      open = bunches.size();
      bunches.push_back({kind});
    }
    BunchPlan& bunch = bunches[*open];
    bunch.springs[bunch.size] = spring;
    return bunch.owners[bunch.size++];
  };
  while (!chosen.empty()) {
    std::optional<CellSprings> cell = LeadingCell(mesh, chosen, false);
    if (!cell) cell = LeadingCell(mesh, chosen, true);
    if (!cell) {
      add(loose, kLoose, chosen.front());
      chosen = chosen.subspan(1);
      continue;
    }
    const int rim_room = rim ? kBunchSize - bunches[*rim].size : 0;
    const bool opens_rim = cell->rim[0].has_value() + cell->rim[1].has_value() > rim_room;
    const int place = static_cast<int>(bunches.size()) + (opens_rim ? 1 : 0);
    for (const BunchPlan::RimSide side : {BunchPlan::kTop, BunchPlan::kLeft}) {
      if (cell->rim[side]) add(rim, kRim, *cell->rim[side]) = {place, side};
    }
    bunches.push_back({kCell, kBunchSize, cell->own});
    loose.reset();
    chosen = chosen.subspan(cell->count);
  }
}

}  // namespace deme::gym
