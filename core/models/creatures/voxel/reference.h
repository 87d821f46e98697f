#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/math/watch.h"
#include "core/models/creatures/voxel/contact.h"
#include "core/models/creatures/voxel/scorekeeper.h"

// The plain implementation of a trial, written to be read. Replays use it, and the SIMD kernel must
// match it bit for bit, so the order of its operations is part of the physics.

namespace deme::voxel {

float Tanh(float x);

// One command from -1 to 1 for each cell.
std::vector<float> Think(const BrainShape& shape, std::span<const float> weights,
                         std::span<const float> inputs);

// One body's masses and springs.
class SoftBody {
 public:
  // At rest at the start. `ground` is null for the flat floor. It and `rules` must outlive this.
  SoftBody(const StepConstants& rules, const Ground* ground, const Body& body);

  // Sets the rest lengths from one command for each cell.
  void Actuate(std::span<const float> commands);
  // One physics step.
  void Step();
  Invalid Check() const;
  Observation Observe() const;
  bool Touches(int corner) const;

  // One for each corner of the grid, row by row from the top; only `corners()` are in use.
  std::span<Mass> masses() { return masses_; }
  std::span<const Mass> masses() const { return masses_; }
  std::span<const int> corners() const { return corners_; }
  // Edges with a cell on one side only, as pairs of corners that have it on their left.
  std::span<const std::array<int, 2>> outline() const { return outline_; }

 private:
  struct Spring {
    int from = 0;
    int to = 0;
    float stiffness = 0;
    float rest = 1;
    // The muscles that drive it, as cells of the grid.
    std::vector<int> muscles;
  };

  struct Cell {
    // Counter-clockwise from the top left.
    std::array<int, 4> corners;
    // The first of its two diagonals among the springs.
    int diagonals = 0;
  };

  void AddEdge(const Body& body, int row, int column, bool horizontal);
  Point Span(int from, int to) const { return masses_[to].position - masses_[from].position; }
  float DiagonalRest(const Cell& cell) const;
  void MoveOnFloor(Mass& mass) const;
  void MoveOnGround();
  bool IsInverted(const Cell& cell) const;
  bool IsPenetrated(const Cell& cell) const;

  const StepConstants& rules_;
  const Ground* ground_;
  std::vector<Mass> masses_;
  std::vector<Point> forces_;
  std::vector<int> corners_;
  std::vector<Spring> springs_;
  // For each corner, the springs that lead right and down from it.
  std::vector<int> right_springs_;
  std::vector<int> down_springs_;
  std::vector<Cell> cells_;
  std::vector<std::array<int, 2>> outline_;
  float work_ = 0;
};

// A creature's trial on one terrain. Its arguments must outlive it.
class ReferenceTrial {
 public:
  ReferenceTrial(const StepConstants& rules, const Ground* ground, const Genome& genome,
                 const TrialSeed& seed = {});

  // One control step. Requires `!score().over()`. False once `watch.Pulse()` is false.
  bool Advance(Watch& watch);

  const SoftBody& body() const { return body_; }
  const Scorekeeper& score() const { return score_; }
  // Those of the latest control step.
  std::span<const float> commands() const { return commands_; }

 private:
  const StepConstants& rules_;
  const Genome& genome_;
  Noise noise_;
  SoftBody body_;
  Scorekeeper score_;
  std::vector<float> commands_;
};

}  // namespace deme::voxel
