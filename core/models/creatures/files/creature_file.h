#pragma once

#include <string>

#include "core/base/status.h"
#include "deme/v1/evolution.pb.h"

namespace deme {

// The text of a creature file, which is also a creature's inline form in an experiment:
//   {"format_version": 1, "physics_version": 1, "body": [[3, 4], [1, 2]],
//    "brain": {"inputs": 8, "hidden_units": 8, "weights": [...]}, "fitness": 12.5}
// Floats read back exactly. A fitness that is absent or NaN is left out. A creature with
// `others` is written as {"format_version": 2, "creatures": [...]}. Its `settings` stand beside
// these keys.
std::string CreatureJson(const v1::Creature& creature);

// Checks the body rules and the brain's size. `file_name` stands in messages.
absl::StatusOr<v1::Creature> ReadCreature(const std::string& text, const std::string& file_name);

}  // namespace deme
