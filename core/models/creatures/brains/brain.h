#pragma once

// The brains that run Evolution Gym's tasks. README.md in this folder gives their weights in order.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/models/creatures/gym/episode.h"
#include "core/models/creatures/ppo/wiring.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/models/creatures/voxel/noise.h"

namespace deme::brains {

enum class Kind : uint8_t { kWaves, kCentral, kModular, kPosture, kPolicy };

// The others have no hidden units, and sense nothing.
constexpr bool IsNetwork(Kind kind) {
  return kind == Kind::kCentral || kind == Kind::kModular || kind == Kind::kPolicy;
}

// All that decides what a brain's weights mean. The body has no part in it.
struct Layout {
  Kind kind = Kind::kWaves;
  const gym::Task* task = nullptr;
  int width = 0;
  int height = 0;
  // Of a network.
  int hidden_units = 0;

  int cells() const { return width * height; }
  ppo::Layout policy() const { return ppo::Layout::Of(*task, width, height, hidden_units); }
  int weights() const;
  // For each weight, the cell whose muscle alone it drives. Those that serve all cells have a
  // negative number, which is the same for those of one hidden unit.
  std::vector<int> Owners() const;
};

// For one episode.
class Brain {
 public:
  // The episode has just been reset with the genome's body. Both must outlive the brain.
  static std::unique_ptr<Brain> Make(const Layout& layout, const voxel::Genome& genome,
                                     const gym::Episode& episode, const voxel::Noise& noise);

  virtual ~Brain() = default;

  // An action from 0.6 to 1.6 for each muscle, in the order of the body's cells.
  virtual void Act(int step, std::span<double> actions) = 0;
};

}  // namespace deme::brains
