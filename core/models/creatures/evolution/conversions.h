#pragma once

// Between the messages of evolution.proto and the simulation's own types.

#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/models/creatures/voxel/settings.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

voxel::TrialSettings TrialSettingsOf(const v1::Evolution& settings);

voxel::NoiseLevels NoiseOf(const v1::Evolution& settings);
v1::Evolution Noiseless(v1::Evolution settings);

// `settings` with the grid and brain of a well-formed creature, and with its task unless they have
// one.
v1::Evolution FittedTo(const v1::Creature& creature, v1::Evolution settings);

// Whether a creature that needs `evolution.<key>` to be `needed` can do with what is given.
absl::Status CheckFits(const char* key, uint32_t needed, uint32_t given);
absl::Status CheckPhysicsVersion(const v1::Creature& creature, uint32_t version);

// Requires a grid of at most 10 by 10, with a code for each cell.
voxel::Body BodyOf(const v1::Body& body);
v1::Body BodyMessage(const voxel::Body& body);

voxel::Genome GenomeOf(const v1::Creature& creature);
// Its genome alone.
v1::Creature CreatureOf(const voxel::Genome& genome);

// All that a key or file holds, in order, each without `others`; and the reverse, for at least one.
std::vector<v1::Creature> CreaturesIn(v1::Creature several);
v1::Creature Together(std::vector<v1::Creature> creatures);

// The same trial at a quarter of the time step.
voxel::TrialSettings AtQuarterStep(voxel::TrialSettings settings);

// Whether the trial at a quarter of the time step is invalid (NaN), or loses more than a fifth of
// the score.
bool OwesScoreToIntegrator(float fitness, float fine_fitness);

}  // namespace deme::evolution
