#pragma once

// Trying a creature again, to be watched.

#include <cstdint>
#include <string>

#include "core/base/status.h"
#include "core/models/creatures/trial/trial.h"
#include "deme/v1/evolution.pb.h"

namespace deme::views {

// OUT_OF_RANGE if the trial is too long to replay.
absl::StatusOr<evolution::Replay> ReplayCreature(const v1::Evolution& settings,
                                                 const v1::Creature& creature, int64_t terrain);

// The frames of a trial without noise and, for a creature that no run has checked, its flags.
absl::StatusOr<std::string> TrialView(const v1::Evolution& settings, const v1::Creature& creature,
                                      int64_t terrain, bool with_checks = false);

// The trial of a creature file, with the settings that it carries.
absl::StatusOr<std::string> EvaluationView(const std::string& creature_file);
// The trial of {"task": NAME, "body": FILE, "actions": FILE}, in the task as Evolution Gym has it.
absl::StatusOr<std::string> ActionsView(const std::string& request);

}  // namespace deme::views
