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
  Builder(Mesh& mesh, const Object& object)
      : mesh_(mesh), object_(object), sides_above_(object.grid.width) {
    for (int row = 0; row < object.grid.height; ++row) {
      upper_points_ = lower_points_;
      upper_points_.resize(object.grid.width + 1);
      lower_points_.resize(object.grid.width + 1);
      for (int column = 0; column < object.grid.width; ++column) {
        if (Has(row, column)) AddCell(row, column);
      }
    }
  }

  // The springs on each added cell's sides.
  const std::vector<std::array<int, 4>>& sides() const { return sides_; }

 private:
  bool Has(int row, int column) const { return object_.grid.at(row, column) != Material::kEmpty; }

  int AddPoint(int row, int column) {
    // Rounding decides whether a robot starts in touch with the floor, so this order must stay.
    mesh_.start.push_back({object_.x * kVoxel + column * kVoxel,
                           (object_.y * kVoxel + object_.grid.height * kVoxel) - row * kVoxel});
    mesh_.fixed.push_back(false);
    mesh_.wedges.emplace_back();
    mesh_.part_of.push_back(Count(mesh_.parts));
    return Count(mesh_.start) - 1;
  }

  int AddSpring(int a, int b, double stiffness, double natural_length) {
    mesh_.springs.push_back({a, b, stiffness, natural_length});
    return Count(mesh_.springs) - 1;
  }

  // Cells that meet only at a corner each have a point of their own there.
  std::array<int, 4> CornersOf(int row, int column) {
    const bool above = Has(row - 1, column);
    const bool left = Has(row, column - 1);
    const bool around_right = Has(row, column + 1) && Has(row - 1, column + 1);
    if (!above && !left) upper_points_[column] = AddPoint(row, column);
    if (!above && !around_right) upper_points_[column + 1] = AddPoint(row, column + 1);
    if (!left) lower_points_[column] = AddPoint(row + 1, column);
    lower_points_[column + 1] = AddPoint(row + 1, column + 1);
    return {upper_points_[column], upper_points_[column + 1], lower_points_[column + 1],
            lower_points_[column]};
  }

  void AddCell(int row, int column) {
    Cell cell{
        CornersOf(row, column), object_.grid.at(row, column), 0, Count(mesh_.parts), row, column};
    const Stiffness stiffness = StiffnessOf(cell.material);
    const std::array<bool, 4> shared = {Has(row - 1, column), Has(row, column + 1),
                                        Has(row + 1, column), Has(row, column - 1)};
    std::array<int, 4> sides{};
    for (const int side : {kTop, kRight, kBottom, kLeft}) {
      if (!shared[side]) cell.outer_sides |= 1 << side;
      if (shared[side] && (side == kTop || side == kLeft)) {
        sides[side] = side == kTop ? sides_above_[column] : sides_.back()[kRight];
        if (cell.material == Material::kSoft || IsMuscle(cell.material)) {
          mesh_.springs[sides[side]].stiffness = stiffness.side;
        }
      } else {
        sides[side] = AddSpring(cell.corner(side), cell.corner(side + 1), stiffness.side, kVoxel);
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
      wedges.ends[wedges.count++] = {cell.corner(corner + 3), cell.corner(corner + 1)};
    }
    sides_above_[column] = sides[kBottom];
    sides_.push_back(sides);
    mesh_.cells.push_back(cell);
  }

  Mesh& mesh_;
  const Object& object_;
  // By column: the latest points on the present row's two borders, and the latest bottom side.
  std::vector<int> upper_points_;
  std::vector<int> lower_points_;
  std::vector<int> sides_above_;
  std::vector<std::array<int, 4>> sides_;
};

// Gives the springs on each of the object's cells' sides.
std::vector<std::array<int, 4>> AddPart(Mesh& mesh, const Object& object, bool scored) {
  Part part{object.name, {Count(mesh.start)}, {Count(mesh.springs)}, {Count(mesh.cells)}};
  const Builder builder(mesh, object);
  part.points.end = Count(mesh.start);
  part.springs.end = Count(mesh.springs);
  part.cells.end = Count(mesh.cells);
  part.moves = std::ranges::count(part.points.of(mesh.fixed), false) > 0;
  part.scored = scored;
  mesh.parts.push_back(part);
  return builder.sides();
}

}  // namespace

void Mesh::Add(const Object& object, bool scored) {
  AddPart(*this, object, scored);
  std::stable_partition(
      springs.begin() + parts.back().springs.begin, springs.end(),
      [this](const Spring& spring) { return !fixed[spring.a] || !fixed[spring.b]; });
}

void Mesh::AddRobot(const Object& robot) {
  const std::vector<std::array<int, 4>> sides = AddPart(*this, robot, true);
  parts.back().is_robot = true;
  parts.back().actions = {muscles, muscles + robot.grid.muscles()};
  for (size_t i = 0; i < sides.size(); ++i) {
    const Material material = parts.back().cells.of(cells)[i].material;
    if (!IsMuscle(material)) continue;
    const int action = muscles++;
    const int first = material == Material::kHorizontalMuscle ? kTop : kRight;
    for (const int spring : {sides[i][first], sides[i][first + 2]}) {
      const auto driven = std::ranges::find(driven_sides, spring, &DrivenSide::spring);
      if (driven == driven_sides.end()) {
        driven_sides.push_back({spring, {action, action}});
      } else {
        driven->actions[1] = action;
      }
    }
  }
}

}  // namespace deme::gym
