#pragma once

#include <cstdint>
#include <span>

#include "core/math/bulk_draws.h"
#include "core/math/random.h"
#include "core/models/creatures/voxel/point.h"

namespace deme::voxel {

// The keys of evolution.proto's `Noise`, which describes them.
struct NoiseLevels {
  double sensors = 0;
  double muscles = 0;
  double start = 0;
};

// Names one trial's random streams.
struct TrialSeed {
  RunSeed run;
  uint64_t number = 0;
};

// The disturbances of one trial, in either physics. Those of a step depend on nothing but the seed
// and the step, so that all creatures can meet the same ones.
class Noise {
 public:
  Noise(const NoiseLevels& levels, const TrialSeed& seed) : levels_(levels), seed_(seed) {}

  template <typename Number>
  void AddToSenses(int step, std::span<Number> senses) const {
    Add(levels_.sensors, kSensorsPurpose, step, senses);
  }

  // Takes a command for each cell of the grid.
  template <typename Number>
  void AddToCommands(int step, std::span<Number> commands) const {
    Add(levels_.muscles, kMusclesPurpose, step, commands);
  }

  // How far from its place a corner of the grid starts. None starts lower, where the ground is.
  Point StartOffset(int corner) const {
    Random random(seed_.run, kStartPurpose, seed_.number, corner);
    const double x = levels_.start * (2 * random.Uniform() - 1);
    return {static_cast<float>(x), static_cast<float>(levels_.start * random.Uniform())};
  }

 private:
  static constexpr uint64_t kSensorsPurpose = 0x6e6f6900;
  static constexpr uint64_t kMusclesPurpose = 0x6e6f6901;
  static constexpr uint64_t kStartPurpose = 0x6e6f6902;

  template <typename Number>
  void Add(double sd, uint64_t purpose, int step, std::span<Number> numbers) const {
    if (sd == 0) return;
    Random random(seed_.run, purpose, seed_.number, step);
    for (Number& number : numbers) number += static_cast<Number>(sd * ZigguratNormal(random));
  }

  NoiseLevels levels_;
  TrialSeed seed_;
};

}  // namespace deme::voxel
