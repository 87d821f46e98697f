#pragma once

// Which physics and brain a creature's message says that it has.

#include "core/models/creatures/trial/physics.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// The trial's creature, labelled as one of this setup and of the trial's run.
v1::Creature LabelledCreature(const Trial& trial, const TrialSetup& setup);

// Whether the body has the setup's grid, and keeps the physics' rules.
absl::Status CheckBody(const v1::Body& body, const Physics& physics);
// The same, and whether the brain fits and has finite weights.
absl::Status CheckCreature(const v1::Creature& creature, const Physics& physics);
// The same for one that was bred under this setup, and so has its senses.
absl::Status CheckNative(const v1::Creature& creature, const Physics& physics);

}  // namespace deme::evolution
