#include "core/models/creatures/gym/mesh.h"

#include <algorithm>
#include <cmath>

namespace deme::gym {
namespace {

enum Side { kTop, kRight, kBottom, kLeft };
enum Corner { kTopLeft, kTopRight, kBottomRight, kBottomLeft };

struct Stiffness {
  double side;
  double diagonal;
};

Stiffness StiffnessOf(Material material) {
  if (material == Material::kSoft) return {5e7, 1.25e7};
  if (IsMuscle(material)) return {6e7, 3e7};
  return {3e8 / 3.5, 3e8 / 3.5 / 2};
}

template <typename Element>
int Count(const std::vector<Element>& elements) {
  return static_cast<int>(elements.size());
}

// Adds an object's cells row by row, each taking what it shares from the cells before it.
class Builder {
 public:
  Builder(Mesh& mesh, const Blueprint& object)
      : mesh_(mesh),
        object_(object),
        corners_(object.grid.width),
        corners_above_(object.grid.width),
        sides_above_(object.grid.width) {
    for (int row = 0; row < object.grid.height; ++row) {
      corners_.swap(corners_above_);
      for (int column = 0; column < object.grid.width; ++column) {
        if (object.grid.at(row, column) != Material::kEmpty) AddCell(row, column);
      }
    }
  }

  // The springs on each added cell's sides.
  const std::vector<std::array<int, 4>>& sides() const { return sides_; }

 private:
  int AddPoint(int row, int column) {
    // Rounding decides whether a robot starts in touch with the floor, so this order must stay.
    mesh_.start.push_back(
        {object_.place.x * kVoxel + column * kVoxel,
         (object_.place.y * kVoxel + object_.grid.height * kVoxel) - row * kVoxel});
    mesh_.fixed.push_back(false);
    mesh_.wedges.emplace_back();
    mesh_.part_of.push_back(Count(mesh_.parts));
    return Count(mesh_.start) - 1;
  }

  int AddSpring(int a, int b, double stiffness, double natural_length) {
    mesh_.springs.push_back({a, b, stiffness, natural_length});
    return Count(mesh_.springs) - 1;
  }

  // A corner is shared with the earlier cells there that joins lead to. Where a cut parts those,
  // it is the diagonal neighbour's.
  std::array<int, 4> CornersOf(int row, int column) {
    const bool above = object_.JoinsBelow(row - 1, column);
    const bool left = object_.JoinsRight(row, column - 1);
    const auto of_above = [&](int at, Corner corner) { return corners_above_[at][corner]; };
    std::array<int, 4> corners{};
    if (left && object_.JoinsBelow(row - 1, column - 1)) {
      corners[kTopLeft] = of_above(column - 1, kBottomRight);
    } else if (left) {
      corners[kTopLeft] = corners_[column - 1][kTopRight];
    } else {
      corners[kTopLeft] = above ? of_above(column, kBottomLeft) : AddPoint(row, column);
    }
    if (object_.JoinsRight(row, column) && object_.JoinsBelow(row - 1, column + 1)) {
      corners[kTopRight] = of_above(column + 1, kBottomLeft);
    } else {
      corners[kTopRight] = above ? of_above(column, kBottomRight) : AddPoint(row, column + 1);
    }
    corners[kBottomLeft] = left ? corners_[column - 1][kBottomRight] : AddPoint(row + 1, column);
    corners[kBottomRight] = AddPoint(row + 1, column + 1);
    return corners_[column] = corners;
  }

  void AddCell(int row, int column) {
    Cell cell{
        CornersOf(row, column), object_.grid.at(row, column), 0, Count(mesh_.parts), row, column};
    const Stiffness stiffness = StiffnessOf(cell.material);
    const std::array<bool, 4> shared = {
        object_.JoinsBelow(row - 1, column), object_.JoinsRight(row, column),
        object_.JoinsBelow(row, column), object_.JoinsRight(row, column - 1)};
    std::array<int, 4> sides{};
    for (const int side : {kTop, kRight, kBottom, kLeft}) {
      if (!shared[side]) cell.outer_sides |= 1 << side;
      if (shared[side] && (side == kTop || side == kLeft)) {
        sides[side] = side == kTop ? sides_above_[column] : sides_.back()[kRight];
        Spring& spring = mesh_.springs[sides[side]];
        if (cell.material == Material::kSoft || IsMuscle(cell.material)) {
          spring.stiffness = stiffness.side;
        }
        cell.sides[side] = {spring.b, spring.a};
      } else {
        sides[side] = AddSpring(cell.corner(side), cell.corner(side + 1), stiffness.side, kVoxel);
        cell.sides[side] = {cell.corner(side), cell.corner(side + 1)};
      }
    }
    for (const int corner : {kTopLeft, kTopRight}) {
      AddSpring(cell.corner(corner), cell.corner(corner + 2), stiffness.diagonal, std::sqrt(0.02));
    }
    if (cell.material == Material::kFixed) {
      for (const int point : cell.corners) mesh_.fixed[point] = true;
    }
    for (int corner = 0; corner < 4 && cell.outer_sides != 0; ++corner) {
      Wedges& wedges = mesh_.wedges[cell.corner(corner)];
      wedges.sides[wedges.count++] = {cell.sides[(corner + 3) % 4].reversed(), cell.sides[corner]};
    }
    sides_above_[column] = sides[kBottom];
    sides_.push_back(sides);
    mesh_.cells.push_back(cell);
  }

  Mesh& mesh_;
  const Blueprint& object_;
  // By column: the corners of the cells in this row and the last, and the latest bottom side.
  std::vector<std::array<int, 4>> corners_;
  std::vector<std::array<int, 4>> corners_above_;
  std::vector<int> sides_above_;
  std::vector<std::array<int, 4>> sides_;
};

// Puts the part's springs between fixed points last, and gives the new index of each of its
// springs.
std::vector<int> SortSprings(Mesh& mesh, const Part& part) {
  const std::vector<Spring> built(mesh.springs.begin() + part.springs.begin, mesh.springs.end());
  std::vector<int> indices(built.size());
  int next = part.springs.begin;
  for (const bool held : {false, true}) {
    for (size_t i = 0; i < built.size(); ++i) {
      if ((mesh.fixed[built[i].a] && mesh.fixed[built[i].b]) != held) continue;
      indices[i] = next;
      mesh.springs[next++] = built[i];
    }
  }
  return indices;
}

Vector PlaceOf(const Object& object) {
  return {static_cast<double>(object.x), static_cast<double>(object.y)};
}

}  // namespace

void Mesh::Build(const Blueprint& blueprint) {
  Part part{blueprint.name, {Count(start)}, {Count(springs)}, {Count(cells)}};
  const Builder builder(*this, blueprint);
  part.points.end = Count(start);
  part.springs.end = Count(springs);
  part.cells.end = Count(cells);
  part.moves = std::ranges::count(part.points.of(fixed), false) > 0;
  part.scored = blueprint.scored;
  part.is_robot = blueprint.is_robot;
  const std::vector<int> sorted = SortSprings(*this, part);

  if (part.is_robot) part.actions = {muscles, muscles + blueprint.grid.muscles()};
  // By the part's springs as they were built: an index into `driven_sides`.
  std::vector<int> driven(sorted.size(), -1);
  for (int i = 0; part.is_robot && i < part.cells.size(); ++i) {
    const Material material = part.cells.of(cells)[i].material;
    if (!IsMuscle(material)) continue;
    const int action = muscles++;
    if (!part.moves) continue;
    const int first = material == Material::kHorizontalMuscle ? kTop : kRight;
    for (const int side : {first, first + 2}) {
      const int spring = builder.sides()[i][side] - part.springs.begin;
      if (driven[spring] < 0) {
        driven[spring] = Count(driven_sides);
        driven_sides.push_back({sorted[spring], {action, action}});
      } else {
        driven_sides[driven[spring]].actions[1] = action;
      }
    }
  }
  parts.push_back(part);
}

void Mesh::Add(const Object& object, bool scored) {
  Build({.name = object.name, .place = PlaceOf(object), .grid = object.grid, .scored = scored});
}

void Mesh::AddRobot(const Object& robot) {
  Build({.name = robot.name,
         .place = PlaceOf(robot),
         .grid = robot.grid,
         .scored = true,
         .is_robot = true});
}

}  // namespace deme::gym
