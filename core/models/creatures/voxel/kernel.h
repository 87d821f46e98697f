#pragma once

#include <memory>
#include <span>

#include "core/math/watch.h"
#include "core/models/creatures/voxel/outcome.h"
#include "core/models/creatures/voxel/rules.h"

namespace deme::voxel {

struct Trial {
  const Genome* genome;
  Outcome* outcome;
  TrialSeed seed;
};

// The SIMD implementation of trials, in the best instruction set that this machine has.
class Kernel {
 public:
  // `rules` must outlive it.
  static std::unique_ptr<Kernel> Make(const StepConstants& rules);
  virtual ~Kernel() = default;

  // `ground` is null for the flat floor. False once `watch.Pulse()` is false.
  virtual bool Run(const Ground* ground, std::span<const Trial> trials, Watch& watch) = 0;
};

}  // namespace deme::voxel
