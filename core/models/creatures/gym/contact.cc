#include "core/models/creatures/gym/contact.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/math/elementary.h"
#include "core/models/creatures/gym/laws.h"

namespace deme::gym {
namespace {

// Whether `point` is in, or on the border of, a triangle on either side of the cell's diagonal.
bool IsInside(Vector point, const Cell& cell, const Vector* positions) {
  const auto turn = [&](int from, int to) {
    const Vector end = positions[cell.corners[to]];
    return Cross(point - end, positions[cell.corners[from]] - end);
  };
  const auto in_triangle = [&](int a, int b, int c) {
    const double first = turn(a, b);
    const double second = turn(b, c);
    const double third = turn(c, a);
    return std::min(std::min(first, second), third) >= 0 ||
           std::max(std::max(first, second), third) <= 0;
  };
  return in_triangle(0, 1, 2) || in_triangle(0, 2, 3);
}

struct Segment {
  Segment(Vector from, Vector to) : start(from), end(to), span(to - from) {}

  bool HasEnd(Vector point) const { return point == start || point == end; }

  Vector start;
  Vector end;
  Vector span;
};

// Whether they cross or touch. Those that are nearly parallel never do.
bool Meet(const Segment& a, const Segment& b, bool shared_ends_touch) {
  const double whole = Cross(a.span, b.span);
  const double sign = std::copysign(1, whole);
  const double along_a = sign * Cross(b.start - a.start, b.span);
  const double along_b = sign * Cross(b.start - a.start, a.span);
  return std::abs(whole) >= 0.0001 &&
         ((std::min(along_a, along_b) >= 0 && std::max(along_a, along_b) <= std::abs(whole)) ||
          (shared_ends_touch && (a.HasEnd(b.start) || a.HasEnd(b.end))));
}

// A way out of a cell, through one of its sides.
struct Exit {
  Vector tangent;
  double depth;
};

void Push(int point, const Cell& cell, int side, const Exit& exit, double times,
          const ContactArrays& arrays) {
  const auto motion = [&arrays](int i) {
    return kSubstepsPerSecond * (arrays.positions[i] - arrays.earlier_positions[i]);
  };
  const Vector normal{-exit.tangent.y, exit.tangent.x};
  const double push = 2.1e6 * (0.005 + exit.depth);
  // It follows the point's own motion, and not its motion along the cell.
  const double friction =
      -240 * push * HyperbolicTangent(Dot(exit.tangent, motion(point)) / (0.2 * push));
  arrays.forces[point] +=
      times * ((push - 140 * Dot(normal, motion(point))) * normal + friction * exit.tangent);
  for (const int end : {cell.corner(side), cell.corner(side + 1)}) {
    arrays.forces[end] -=
        times * ((push / 2 + 70 * Dot(normal, motion(end))) * normal + friction / 2 * exit.tangent);
  }
}

}  // namespace

// GCC would otherwise leave the lambdas as calls, which cost as much as their work.
[[gnu::flatten]] double Collide(const Mesh& mesh, int point, const Cell& cell,
                                const ContactArrays& arrays) {
  const Vector* const positions = arrays.positions;
  const Vector here = positions[point];
  if (!IsInside(here, cell, positions)) return 0;

  // Each outer cell at the point chooses the nearest of the outer sides that it meets.
  const Wedges& wedges = mesh.wedges[point];
  std::array<Exit, 4> exits;
  std::array<int, 4> choices = {-1, -1, -1, -1};
  for (unsigned sides = cell.outer_sides; sides != 0; sides &= sides - 1) {
    const int side = std::countr_zero(sides);
    const Vector start = positions[cell.corner(side)];
    const Segment border(start, positions[cell.corner(side + 1)]);
    const auto meets = [&](Ends own) {
      return Meet({positions[own.from], positions[own.to]}, border, mesh.shared_ends_touch);
    };
    bool measured = false;
    for (int i = 0; i < wedges.count; ++i) {
      if (!meets(wedges.sides[i][0]) && !meets(wedges.sides[i][1])) continue;
      if (!std::exchange(measured, true)) {
        const Vector tangent = border.span / Length(border.span);
        exits[side] = {tangent, std::abs(Cross(tangent, here - start))};
      }
      if (choices[i] < 0 || exits[side].depth < exits[choices[i]].depth) choices[i] = side;
    }
  }

  // Within one object, every force counts double.
  const int weight = mesh.part_of[point] == cell.part ? 2 : 1;
  std::array<int, 4> votes{};
  unsigned chosen = 0;
  for (int i = 0; i < wedges.count; ++i) {
    if (choices[i] < 0) continue;
    ++votes[choices[i]];
    chosen |= 1U << choices[i];
  }
  double deepest = 0;
  for (; chosen != 0; chosen &= chosen - 1) {
    const int side = std::countr_zero(chosen);
    Push(point, cell, side, exits[side], votes[side] * weight, arrays);
    deepest = std::max(deepest, exits[side].depth);
  }
  return mesh.parts[cell.part].scored || mesh.parts[mesh.part_of[point]].scored ? deepest : 0;
}

std::vector<bool> PointsInContact(const Mesh& mesh, const Part& part,
                                  const std::vector<Vector>& positions) {
  std::vector<Vector> forces(positions.size());
  const ContactArrays at_rest{positions.data(), positions.data(), forces.data()};
  const Box surroundings = BoxAround(part.points.of(positions));
  for (const Cell& cell : mesh.cells) {
    const Box box = cell.BoxAt(positions.data());
    if (cell.outer_sides == 0 || !box.Touches(surroundings)) continue;
    for (int point = 0; point < std::ssize(positions); ++point) {
      if (box.Holds(positions[point]) && !cell.HasCorner(point))
        Collide(mesh, point, cell, at_rest);
    }
  }
  std::vector<bool> pushed;
  for (int point = part.points.begin; point < part.points.end; ++point) {
    pushed.push_back(forces[point] != Vector() || positions[point].y < 0);
  }
  return pushed;
}

}  // namespace deme::gym
