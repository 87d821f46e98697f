#pragma once

// What the ways of training with PPO, and `evolution.ppo`, make of the other settings.

#include <memory>
#include <span>

#include "absl/status/status.h"
#include "core/models/creatures/codesign/codesign.h"
#include "core/models/creatures/training/ppo_figures.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// Whether one body trains on from generation to generation.
inline bool TrainsOneBody(const v1::Evolution& settings) {
  return settings.algorithm() == v1::Evolution::PPO;
}

inline bool Codesigns(const v1::Evolution& settings) {
  return settings.algorithm() == v1::Evolution::CODESIGN;
}

// Whether the algorithm itself has PPO train its brains, whatever `learning.method` is.
inline bool ImpliesPpo(const v1::Evolution& settings) {
  return TrainsOneBody(settings) || Codesigns(settings) ||
         settings.algorithm() == v1::Evolution::EVOGYM_GA;
}

inline bool UsesPpo(const v1::Evolution& settings) {
  return ImpliesPpo(settings) || settings.learning().method() == v1::Evolution::Learning::PPO;
}

// These three stand in for the keys of their names.
inline uint32_t PopulationOf(const v1::Evolution& settings) {
  if (Codesigns(settings)) return codesign::kTurns;
  return TrainsOneBody(settings) ? 1 : settings.population();
}
inline v1::Evolution::Brain BrainOf(const v1::Evolution& settings) {
  return UsesPpo(settings) ? v1::Evolution::POLICY : settings.brain();
}
inline uint32_t HiddenUnitsOf(const v1::Evolution& settings) {
  const bool is_new_policy = UsesPpo(settings) && !settings.has_start_from();
  return is_new_policy ? settings.ppo().hidden_units() : settings.hidden_units();
}

// Gives the preset's values to the keys that still have another preset's.
void FollowPreset(v1::Ppo& ppo);

// How many figures of its training follow the rules' measures of each creature.
inline int FiguresOf(const v1::Evolution& settings) {
  return UsesPpo(settings) ? kPpoFigures.size() : 0;
}
// Adds their means over a generation's members to its row.
void AddMeanFigures(const v1::Census& census, const v1::Evolution& settings,
                    v1::EvolutionRecord::Run& record);

// About how large a genome's memory is, beside so many weights.
size_t MemoryBytes(const v1::Evolution& settings, int weights);

// Whether these weights can be run, if the setup's brain is a policy.
absl::Status CheckPolicy(std::span<const float> weights, const TrialSetup& setup);
// Errors start with the dotted key at fault.
absl::Status CheckPpoSettings(const v1::Evolution& settings);
// Whether training can go on from this creature, which fits the settings otherwise.
absl::Status CheckPpoFounder(const v1::Creature& creature, const v1::Evolution& settings,
                             const TrialSetup& setup);

codesign::Brief BriefOf(const v1::Evolution& settings);

// Requires `UsesPpo`.
std::unique_ptr<Trainer> PpoTrainerOf(const v1::Evolution& settings);

}  // namespace deme::evolution
