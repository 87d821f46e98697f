#pragma once

// What `evaluate`, `render` and `export` share: which creatures are tried, and under what settings.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/commands/creature_sources.h"
#include "core/experiment/design.h"
#include "core/models/creatures/evolution/trial.h"
#include "deme/v1/evolution.pb.h"

namespace deme::cli {

// One condition's settings, fitted to some creatures that have the same grid and kind of brain.
struct Heat {
  v1::Evolution settings;
  uint64_t seed = 0;
  // Counts through the experiment's conditions and, within each, those that --set adds.
  int64_t condition = 0;
  std::string label;
  // What tells it from other conditions, by column.
  std::vector<std::pair<std::string, std::string>> cells;
  // Indexes into `Lineup::creatures`. All fit the settings.
  std::vector<size_t> creatures;
};

// Creatures, or a body with its actions, and all the settings that they are to be tried under.
struct Lineup {
  // Requires this to stay in place.
  evolution::Trial TrialOf(size_t creature, const Heat& heat) const;

  std::vector<FoundCreature> creatures;
  std::vector<Heat> heats;
  std::optional<evolution::Actions> actions;
  std::vector<int> draws;
};

struct CreatureFlags {
  std::string experiment;
  CreatureChoice choice;
  std::string actions;
  std::string draws;
  std::vector<std::string> assignments;

  // All but the sources, which each command describes itself.
  void AddTo(Command& command);
  absl::StatusOr<Lineup> Read(const std::vector<std::string>& sources) const;
  // One creature in one heat. Of a result folder or a file of several, it is the fittest.
  absl::StatusOr<Lineup> ReadOne(const std::string& source) const;
};

}  // namespace deme::cli
