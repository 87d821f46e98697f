#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/models/creatures/voxel/ground.h"
#include "core/models/creatures/voxel/settings.h"

namespace deme::voxel {

// A corner less high than this above a floor touches it.
inline constexpr float kContactTolerance = 0.01F;
// Horizontal edges that add up to less than this have no mean direction.
inline constexpr float kLeastHeading = 0.001F;
// Physics steps between two calls of `Watch::Pulse`, at most.
inline constexpr int kStepsPerPulse = 64;

// The brain's tanh is a Padé approximant, x P(x²) / Q(x²), with x clamped to where that reaches 1.
// It is within 1e-4 of the true function. Coefficients start with the highest power.
inline constexpr float kTanhLimit = 4.97F;
inline constexpr std::array<float, 4> kTanhNumerator = {1, 378, 17325, 135135};
inline constexpr std::array<float, 4> kTanhDenominator = {28, 3150, 62370, 135135};

// A body's spring on the edge between two cells, which are above and below or left and right of it.
struct EdgeRule {
  bool exists = false;
  float stiffness = 0;
  // How much of its rest length each of the two cells decides.
  std::array<float, 2> shares{};
};

// Settings as the simulations use them. The unit of time is one physics step and that of mass one
// corner, so a velocity adds straight to a position and a force to a velocity.
struct StepConstants {
  explicit StepConstants(const TrialSettings& settings);

  // `driver` is the kind of muscle that drives edges of this direction.
  EdgeRule Edge(Material first, Material second, Material driver) const {
    const int cells = (first != Material::kEmpty) + (second != Material::kEmpty);
    const float sum = StiffnessOf(first) + StiffnessOf(second);
    const float share = first == second ? 0.5F : 1;
    return {cells > 0,
            cells == 2 ? sum / 2 : sum,
            {first == driver ? share : 0, second == driver ? share : 0}};
  }
  float DiagonalStiffness(Material material) const { return StiffnessOf(material) / 2; }
  float StiffnessOf(Material material) const { return stiffness[static_cast<int>(material)]; }

  int width;
  int height;
  BrainShape brain;
  Objective objective;
  NoiseLevels noise;

  int physics_rate;
  int control_rate;
  // Physics steps in a control step.
  int substeps;
  // In control steps. The total includes settling.
  int settle_steps;
  int total_steps;

  float gravity;
  float friction;
  float damping;
  std::array<float, kMaterials> stiffness{};
  // A muscle's rest length is the middle plus its command times the swing.
  float middle_length;
  float length_swing;
  float max_penetration;
  // A faster corner has diverged.
  float max_speed_squared;
  // Turns a sum of stiffness times stretch squared into energy in the settings' units.
  double energy_scale;
  // The sine and cosine of the brain's clock, for each control step after settling.
  std::vector<std::array<float, 2>> clock;
};

// The nearest whole number of control steps.
int ControlSteps(double seconds, const Physics& physics);

// The ground of each of the settings' terrains, of which there is at least one. The flat floor has
// none.
std::vector<std::optional<Ground>> GroundsOf(const TrialSettings& settings);

// Where the top left corner of a body's grid starts, so that its lowest cell is on the ground.
Point StartOf(const Body& body, const Ground* ground);

// Whether a cell uses the corner at the top left of this row and column.
inline bool HasCorner(const Body& body, int row, int column) {
  return body.at(row - 1, column - 1) != Material::kEmpty ||
         body.at(row - 1, column) != Material::kEmpty ||
         body.at(row, column - 1) != Material::kEmpty || body.at(row, column) != Material::kEmpty;
}

}  // namespace deme::voxel
