#pragma once

// What `evaluate`, `render` and `export` share: which creature is tried, and under what settings.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "core/experiment/design.h"
#include "core/models/creatures/evolution/trial.h"
#include "deme/v1/evolution.pb.h"

namespace deme::cli {

// A creature, or a body with its actions.
struct Subject {
  // Requires this to stay in place.
  evolution::Trial trial() const;
  // Of one of the design's conditions. Fails if the creature does not fit them.
  absl::StatusOr<v1::Evolution> Settings(int64_t condition) const;
  // The same, where there must be just one.
  absl::StatusOr<v1::Evolution> OnlySettings() const;

  // Names it in messages.
  std::string source;
  v1::Creature creature;
  std::optional<evolution::Actions> actions;
  std::vector<int> draws;
  uint64_t replicate = 0;
  // Fitted to the creature's grid and brain. It has several conditions only through --set.
  Design design;
};

struct SubjectFlags {
  // A creature file, a result folder or, with `actions`, a body.
  std::string source;
  std::string experiment;
  std::string condition;
  std::optional<int64_t> replicate;
  bool first = false;
  std::string actions;
  std::string draws;
  std::vector<std::string> assignments;

  // All but the source, which each command describes itself.
  void AddTo(Command& command);
  absl::StatusOr<Subject> Read() const;
};

}  // namespace deme::cli
