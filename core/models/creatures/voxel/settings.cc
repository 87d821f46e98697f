#include "core/models/creatures/voxel/settings.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

#include "core/models/creatures/voxel/rules.h"

namespace deme::voxel {
namespace {

// Cells of the grid, times physics steps, times terrains. The default trial has 42,000.
constexpr int64_t kMaxCellSteps = 1'000'000'000;

// Semi-implicit Euler is stable while k/r² + 2c/r < 4 at the rate r, where k and c are the
// stiffness and damping per unit mass of the lattice's fastest vibration. In that one, neighbouring
// columns move against each other, with 6 times a spring's stiffness and 8 times its damping.
double LeastStableRate(const Physics& physics) {
  const double stiffest =
      std::max({physics.rigid_stiffness, physics.soft_stiffness, physics.muscle_stiffness});
  const double k = 6 * stiffest / physics.mass;
  const double c = 8 * physics.damping / physics.mass;
  return (c + std::sqrt(c * c + 4 * k)) / 4;
}

std::string TimeFault(const TrialSettings& settings) {
  const Physics& physics = settings.physics;
  if (physics.physics_rate % physics.control_rate != 0) {
    return "physics.physics_rate: " + std::to_string(physics.physics_rate) +
           " is not a multiple of the control_rate, " + std::to_string(physics.control_rate);
  }
  if (const double least = LeastStableRate(physics); physics.physics_rate <= least) {
    const int64_t enough =
        (static_cast<int64_t>(least / physics.control_rate) + 1) * physics.control_rate;
    return "physics.physics_rate: " + std::to_string(physics.physics_rate) +
           " is unstable with this stiffness, damping and mass; use at least " +
           std::to_string(enough) + ", or less stiffness or damping";
  }
  const int64_t trial_steps = ControlSteps(settings.trial_time, physics);
  if (trial_steps == 0) {
    return "trial_time: it is shorter than a control step, which is 1/" +
           std::to_string(physics.control_rate) + " s";
  }
  const int64_t cell_steps = (trial_steps + ControlSteps(settings.settle_time, physics)) *
                             (physics.physics_rate / physics.control_rate) * settings.width *
                             settings.height * std::max<int64_t>(1, std::ssize(settings.terrains));
  if (cell_steps > kMaxCellSteps) {
    return "trial_time: physics steps times cells times terrains is " + std::to_string(cell_steps) +
           ", over the limit of " + std::to_string(kMaxCellSteps) +
           "; shorten the trial or lower physics.physics_rate";
  }
  return {};
}

std::string WorldFault(const Terrain& terrain, int body_width, int body_height) {
  const CellWorld& world = *terrain.world;
  const int64_t cells = int64_t{world.width} * world.height;
  if (std::min(world.width, world.height) < 1 ||
      std::max(world.width, world.height) > kMaxWorldSide || cells > kMaxWorldCells) {
    return "a world has 1 to " + std::to_string(kMaxWorldSide) + " rows and columns, and at most " +
           std::to_string(kMaxWorldCells) + " cells";
  }
  if (cells != std::ssize(world.solid)) return "the world's cells do not match its size";
  if (std::ranges::none_of(world.solid, std::identity()))
    return "the world has no solid cell to stand on";
  if (Ground::HasRoom(world, body_width, body_height)) return {};
  return "a body of " + std::to_string(body_width) + " by " + std::to_string(body_height) +
         " cells has no room at the world's start, which must be in the world and clear of ground";
}

}  // namespace

std::string SettingsFault(const TrialSettings& settings) {
  if (std::string fault = TimeFault(settings); !fault.empty()) return fault;
  for (size_t i = 0; i < settings.terrains.size(); ++i) {
    const Terrain& terrain = settings.terrains[i];
    const std::string which =
        settings.terrains.size() > 1 ? "in terrain " + std::to_string(i) + " (from 0), " : "";
    if (terrain.world) {
      const std::string fault = WorldFault(terrain, settings.width, settings.height);
      if (!fault.empty()) return "terrain.file: " + which + fault;
    } else if (terrain.kind == Terrain::Kind::kBumps && terrain.height > terrain.width / 2) {
      return "terrain.height: " + which +
             "a bump may be at most half as high as it is wide; widen it, or use hurdles";
    }
  }
  return {};
}

}  // namespace deme::voxel
