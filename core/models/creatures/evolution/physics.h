#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "core/models/creatures/evolution/trial.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// Where creatures are tried under one condition's settings, and the brain that they have there.
// Searches, replays, films and `evaluate` all go through this. For one thread at a time.
class Physics {
 public:
  struct Traits {
    // As in `RunShape`.
    std::string engine;
    // Trials are quickest in multiples of this many.
    int64_t lanes = 1;
    // What an invalid trial counts as in selection.
    double invalid_merit = 0;
    // For each weight of a brain, as in `brains::Layout::Owners`.
    std::vector<int> weight_owners;
    // Trials that differ in their terrain alone.
    int terrains = 1;

    int weights() const { return static_cast<int>(weight_owners.size()); }
  };

  // The one place where the physics is chosen. It checks no more than it needs to be made. Errors
  // here and from `CheckSettings` start with the dotted key at fault.
  static absl::StatusOr<std::unique_ptr<Physics>> For(const v1::Evolution& settings);

  virtual ~Physics() = default;

  virtual const Traits& traits() const = 0;
  // Of the keys that decide a trial, which are those that it was made for.
  virtual absl::Status CheckSettings(const v1::Evolution& settings) const = 0;
  // Takes any codes on the settings' grid, and is cheap enough for rejection sampling.
  virtual absl::Status CheckBody(const voxel::Body& body) const = 0;
  // Whether the creature's version and brain are those of this physics and its settings.
  virtual absl::Status CheckBrain(const v1::Creature& creature) const = 0;
  // Says which physics and brain a creature of this run has.
  virtual void Label(RunSeed seed, v1::Creature& creature) const = 0;

  // The rest require checked settings and creatures, and give CANCELLED once the watch says so.
  virtual absl::StatusOr<std::vector<TrialResult>> Try(std::span<const Trial> trials,
                                                       Watch& watch) = 0;
  // Tries creatures in other ways, which show whether their scores can be trusted, and notes what
  // came of it in their `champions`. Gives the result that it went by.
  virtual absl::StatusOr<std::vector<TrialResult>> Examine(
      std::span<const Trial> trials, std::span<v1::EvolutionRecord::Champion* const> champions,
      Watch& watch) = 0;
  virtual bool IsExamined(const v1::EvolutionRecord::Champion& champion) const = 0;
  // On one of its terrains. OUT_OF_RANGE if the trial is too long for that.
  virtual absl::StatusOr<Replay> Play(const Trial& trial, int terrain, Watch& watch) = 0;
  // Shows every step of a trial on the first terrain.
  virtual absl::Status Trace(const Trial& trial, const Tracer& tracer, Watch& watch) = 0;
};

// What `Physics::For` chooses from.
absl::StatusOr<std::unique_ptr<Physics>> MakeVoxelPhysics(const v1::Evolution& settings);
absl::StatusOr<std::unique_ptr<Physics>> MakeTaskPhysics(const v1::Evolution& settings);

// Without noise. Requires checked settings, and a creature that fits them. NOT_FOUND if there is no
// such terrain.
absl::StatusOr<Replay> ReplayTrial(const v1::Evolution& settings, const Trial& trial,
                                   int64_t terrain);

// Whether the body has the settings' grid, and keeps the physics' rules.
absl::Status CheckBody(const v1::Body& body, const v1::Evolution& settings, const Physics& physics);
// The same, and whether the brain fits and has finite weights.
absl::Status CheckCreature(const v1::Creature& creature, const v1::Evolution& settings,
                           const Physics& physics);

}  // namespace deme::evolution
