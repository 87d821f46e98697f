#pragma once

// Objects as the physics sees them: points of mass 1, springs between them, and cells.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/models/creatures/gym/geometry.h"
#include "core/models/creatures/gym/world.h"

namespace deme::gym {

struct Spring {
  int a;
  int b;
  double stiffness;
  double natural_length;
};

// Two points.
struct Ends {
  int from;
  int to;

  Ends reversed() const { return {to, from}; }
  bool operator==(const Ends&) const = default;
};

// A cell that is not empty.
struct Cell {
  // Points, clockwise from the top left. Side i runs from corner i to the next, so the sides are
  // the top, right, bottom and left.
  std::array<int, 4> corners;
  Material material;
  // Bit i is set if side i is joined to no neighbour. A cell with any such side is an outer cell.
  uint8_t outer_sides;
  // An index into `Mesh::parts`, and the place in that object's grid.
  int part;
  int row;
  int column;
  // The ends of the springs on its sides. They are its corners, except where a cut from above ends
  // between two joined cells: as in Evolution Gym, each then has the other's point as its corner.
  std::array<Ends, 4> sides;

  int corner(int index) const { return corners[index & 3]; }
  bool HasCorner(int point) const {
    return corners[0] == point || corners[1] == point || corners[2] == point || corners[3] == point;
  }
  Box BoxAt(const Vector* positions) const {
    Box box{positions[corners[0]], positions[corners[0]]};
    for (int i = 1; i < 4; ++i) box.Add(positions[corners[i]]);
    return box;
  }
};

// For each outer cell at a point, the cell's two sides that lead away from that corner.
struct Wedges {
  int count = 0;
  std::array<std::array<Ends, 2>, 4> sides;
};

// A side of a robot that follows the mean of two actions, which may be the same one.
struct DrivenSide {
  int spring;
  std::array<int, 2> actions;
};

// Indices from `begin` up to but not including `end`.
struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  template <typename Element>
  std::span<const Element> of(const std::vector<Element>& all) const {
    return std::span(all).subspan(begin, size());
  }
};

// One object's share of a mesh.
struct Part {
  std::string name;
  // In the order of Evolution Gym's observations.
  Range points;
  // Those between two fixed points come last.
  Range springs;
  // Row by row from the top left.
  Range cells;
  // Whether it has any free point.
  bool moves = false;
  // Whether its contacts count towards the deepest penetration, as those of a robot and its load.
  bool scored = false;
  // A robot's muscles are driven, and it can collapse.
  bool is_robot = false;
  // Its share of a step's actions, in the order of its cells.
  Range actions;
};

// An object that may lie between voxels, and have cuts between its cells.
struct Blueprint {
  static constexpr uint8_t kCutRight = 1;
  static constexpr uint8_t kCutBelow = 2;

  std::string name;
  // Of the grid's lower left corner, in voxels.
  Vector place;
  Grid grid;
  // Those bits for each of the grid's cells, or nothing if there is no cut.
  std::vector<uint8_t> cuts;
  bool scored = false;
  bool is_robot = false;

  // Whether there is a cell here, and it is joined to one at its right, or below it.
  bool JoinsRight(int row, int column) const { return Joins(row, column, 0, 1, kCutRight); }
  bool JoinsBelow(int row, int column) const { return Joins(row, column, 1, 0, kCutBelow); }

 private:
  bool Joins(int row, int column, int down, int across, uint8_t cut) const {
    return grid.at(row, column) != Material::kEmpty &&
           grid.at(row + down, column + across) != Material::kEmpty &&
           (cuts.empty() || (cuts[row * grid.width + column] & cut) == 0);
  }
};

class Scenery;

struct Mesh {
  // By point.
  std::vector<Vector> start;
  std::vector<uint8_t> fixed;
  std::vector<Wedges> wedges;
  std::vector<int> part_of;

  std::vector<Spring> springs;
  std::vector<Cell> cells;
  std::vector<DrivenSide> driven_sides;
  // In the order in which they were added.
  std::vector<Part> parts;
  // Of all robots.
  int muscles = 0;
  // Whether sides with an end in the same place always touch, as in Evolution Gym. That is common
  // beside a cut. Tasks have none, and their bits depend on leaving it to rounding.
  bool shared_ends_touch = false;
  // If set, it knows how the first parts move while nothing else comes near them.
  std::shared_ptr<Scenery> scenery;

  void Build(const Blueprint& blueprint);
  // Muscles in it are never driven.
  void Add(const Object& object, bool scored);
  void AddRobot(const Object& robot);

  // In a task, which has one robot and adds it last.
  const Part& robot() const { return parts.back(); }
};

}  // namespace deme::gym
