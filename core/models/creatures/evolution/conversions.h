#pragma once

// Between the messages of evolution.proto and the simulation's own types.

#include "core/base/status.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/models/creatures/voxel/settings.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

voxel::TrialSettings TrialSettingsOf(const v1::Evolution& settings);

// `settings` with the grid, hidden units and ground senses of a well-formed creature.
v1::Evolution FittedTo(const v1::Creature& creature, v1::Evolution settings);

// Whether the grid has an allowed size and a code for each cell, and keeps the body rules.
absl::Status CheckBody(const v1::Body& body);
// The same, and whether its grid is that of `settings`.
absl::Status CheckBody(const v1::Body& body, const v1::Evolution& settings);
// Whether the physics version is known, the body passes `CheckBody`, and the brain has an allowed
// shape with the right number of finite weights.
absl::Status CheckCreature(const v1::Creature& creature);
// The same, and whether its grid and brain are those of `settings`.
absl::Status CheckCreature(const v1::Creature& creature, const v1::Evolution& settings);

// Requires a body that passes `CheckBody`.
voxel::Body BodyOf(const v1::Body& body);
v1::Body BodyMessage(const voxel::Body& body);

// Requires a creature that passes `CheckCreature`.
voxel::Genome GenomeOf(const v1::Creature& creature);
// Without a fitness.
v1::Creature CreatureOf(const voxel::Genome& genome, const voxel::BrainShape& brain);

// The same trial at a quarter of the time step.
voxel::TrialSettings AtQuarterStep(voxel::TrialSettings settings);

// Whether the trial at a quarter of the time step is invalid (NaN), or loses more than a fifth of
// the score.
bool OwesScoreToIntegrator(float fitness, float fine_fitness);

}  // namespace deme::evolution
