#pragma once

// Finding the creatures that a path stands for.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

struct FoundCreature {
  // The path of its file.
  std::string source;
  // Its place in a file of several.
  std::optional<int64_t> place;
  v1::Creature creature;
  // If it is from a result folder: that folder's design, and its run.
  std::optional<Design> home;
  int64_t condition = 0;
  int64_t replicate = 0;

  // Its own or, without one, its place.
  std::optional<int64_t> id() const { return creature.has_id() ? creature.id() : place; }
  // For messages.
  std::string Name() const;
};

struct CreatureChoice {
  // These four are for a result folder. Without the first two, all of its runs count.
  std::string condition;
  std::optional<int64_t> replicate;
  bool first = false;
  bool population = false;
  // Only the creature with this id.
  std::optional<int64_t> id;
  // Whether a file may hold only a body.
  bool body_will_do = false;
};

bool IsResultFolder(const std::string& path);

// Refuses a design without creatures. `path` stands in the message.
absl::Status CheckHasCreatures(const Design& design, const std::string& path);

// At least one: of a file, of the .json files in a folder, or of a result folder.
absl::StatusOr<std::vector<FoundCreature>> FindCreatures(const std::string& path,
                                                         const CreatureChoice& choice);

}  // namespace deme::evolution
