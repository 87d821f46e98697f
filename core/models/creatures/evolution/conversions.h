#pragma once

// Between the messages of evolution.proto and the simulation's own types.

#include <memory>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/trial/genome_bytes.h"
#include "core/models/creatures/trial/setup.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

voxel::TrialSettings TrialSettingsOf(const v1::Evolution& settings);
// The keys that decide a trial. Errors start with the dotted key at fault.
absl::StatusOr<TrialSetup> SetupOf(const v1::Evolution& settings);
// A setup in this scene for a body and, if the creature has one, its brain.
TrialSetup SetupFor(const v1::Creature& creature, std::shared_ptr<const gym::Scene> scene);

// A complete experiment has every section, so `has_rules` says nothing.
inline bool HasRules(const v1::Evolution& settings) { return settings.rules().ByteSizeLong() > 0; }

// `settings` with the grid and brain of a well-formed creature and, unless they have one, its task.
// A task with a world or rules of its own is left to `AdoptTask`.
v1::Evolution FittedTo(const v1::Creature& creature, v1::Evolution settings);
// Gives settings that name no task that of `start_from`, with its world and rules.
void AdoptTask(v1::Evolution& settings);

// Requires a grid of at most 10 by 10, with a code for each cell.
voxel::Body BodyOf(const v1::Body& body);
v1::Body BodyMessage(const voxel::Body& body);

voxel::Genome GenomeOf(const v1::Creature& creature);
// Its genome alone.
v1::Creature CreatureOf(const voxel::Genome& genome);

// All that a key or file holds, in order, each without `others`; and the reverse, for at least one.
std::vector<v1::Creature> CreaturesIn(v1::Creature several);
v1::Creature Together(std::vector<v1::Creature> creatures);

GenomeFormat FormatOf(const v1::Evolution& settings, const Physics& physics);

}  // namespace deme::evolution
