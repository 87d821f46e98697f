#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "core/models/creatures/trial/setup.h"
#include "core/models/creatures/trial/trial.h"

namespace deme::evolution {

// Where creatures are tried under one setup. For one thread at a time.
class Physics {
 public:
  struct Traits {
    // Trials are quickest in multiples of this many.
    int64_t lanes = 1;
    // What an invalid trial counts as in selection.
    double invalid_merit = 0;
    // For each weight of a brain, as in `brains::Layout::Owners`.
    std::vector<int> weight_owners;

    int weights() const { return static_cast<int>(weight_owners.size()); }
  };

  // The one place where the physics is chosen.
  static std::unique_ptr<Physics> For(const TrialSetup& setup);

  virtual ~Physics() = default;

  const TrialSetup& setup() const { return setup_; }
  const Traits& traits() const { return traits_; }

  // Takes any codes on the setup's grid, and is cheap enough for rejection sampling.
  virtual absl::Status CheckBody(const voxel::Body& body) const = 0;

  // The one way to play robots. Requires a checked setup, and robots that fit it. Gives CANCELLED
  // once the watch says so, and OUT_OF_RANGE if a trial is too long for its replay.
  virtual absl::StatusOr<std::vector<TrialResult>> Play(std::span<const Trial> trials,
                                                        Watch& watch) = 0;

 protected:
  Physics(const TrialSetup& setup, Traits traits) : setup_(setup), traits_(std::move(traits)) {}

 private:
  TrialSetup setup_;
  Traits traits_;
};

// What `Physics::For` chooses from.
std::unique_ptr<Physics> MakeVoxelPhysics(const TrialSetup& setup);
std::unique_ptr<Physics> MakeTaskPhysics(const TrialSetup& setup);

gym::Grid GridOf(const voxel::Body& body);
voxel::Body BodyOf(const gym::Grid& grid);

// Plays it without noise. NOT_FOUND if there is no such terrain.
absl::StatusOr<Replay> ReplayTrial(const TrialSetup& setup, Trial trial, int64_t terrain);

}  // namespace deme::evolution
