#pragma once

// What `evaluate`, `render` and `export` share: which creatures are tried, and under what settings.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/design.h"
#include "core/models/creatures/evaluation/sources.h"
#include "core/models/creatures/trial/physics.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// One condition's settings, fitted to some creatures that have the same grid and kind of brain.
struct TrialGroup {
  v1::Evolution settings;
  TrialSetup setup;
  uint64_t seed = 0;
  // Counts through the experiment's conditions and, within each, those that --set adds.
  int64_t condition = 0;
  std::string label;
  // What tells it from other conditions, by column.
  std::vector<std::pair<std::string, std::string>> cells;
  // Indexes into `TrialPlan::creatures`. All fit the settings.
  std::vector<size_t> creatures;
};

// Creatures, or a body with its actions, and all the settings that they are to be tried under.
struct TrialPlan {
  // Requires this to stay in place.
  Trial TrialOf(size_t creature, const TrialGroup& group) const;

  std::vector<FoundCreature> creatures;
  std::vector<TrialGroup> groups;
  std::optional<Actions> actions;
  std::vector<int> draws;
};

// As the options of those commands give it.
struct TrialRequest {
  std::string experiment;
  CreatureChoice choice;
  std::string actions;
  std::string draws;
  std::vector<std::string> assignments;
  // As for a film.
  bool is_one_plain_trial = false;

  // The creatures alone, which needs no world.
  absl::StatusOr<std::vector<FoundCreature>> Find(const std::vector<std::string>& sources) const;
  absl::StatusOr<TrialPlan> Read(const std::vector<std::string>& sources) const;
  // One creature in one group. Of a result folder or a file of several, it is the fittest.
  absl::StatusOr<TrialPlan> ReadOne(const std::string& source) const;
};

}  // namespace deme::evolution
