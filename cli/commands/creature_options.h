#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command.h"
#include "core/experiment/design.h"
#include "deme/v1/evolution.pb.h"

namespace deme::cli {

// --experiment, --condition and --set: the conditions under which a creature is tried.
struct TrialFlags {
  std::string experiment;
  std::string condition;
  std::vector<std::string> assignments;

  void AddTo(Command& command);

  // Of `experiment`, which has this design. Fails unless that is an evolution.
  absl::StatusOr<int64_t> ChosenCondition(const Design& design) const;
  // Fitted to the creature's grid and brain. `source` names the creature in messages.
  absl::StatusOr<v1::Evolution> SettingsFor(const v1::Creature& creature,
                                            const std::string& source) const;
};

}  // namespace deme::cli
