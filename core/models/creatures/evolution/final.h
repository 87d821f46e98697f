#pragma once

// How a run ends: who its champion is, and what that is worth.

#include <span>
#include <vector>

#include "core/models/creatures/trial/physics.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

inline bool GivesUp(const v1::Evolution& settings) {
  return settings.give_up().after() > 0 || settings.give_up().on_penetration();
}

// Whether a search's own scores can mislead: by luck, or because it gives trials up.
bool NeedsFreshTrials(const v1::Evolution& settings);

// Which of at least one creature does best in trials that the search has not met: the one with the
// fewest invalid trials, then the one that gets furthest, and then the first.
absl::StatusOr<size_t> HoldFinal(const v1::Evolution& settings, Physics& physics,
                                 std::vector<Trial> finalists, Watch& watch);

// Notes in a finished run's champions whether their scores can be trusted and, if they need
// them, what they score in fresh trials.
absl::Status ExamineChampions(const v1::Evolution& settings, Physics& physics,
                              const std::vector<Trial>& trials,
                              std::span<v1::EvolutionRecord::Champion* const> champions,
                              Watch& watch);

}  // namespace deme::evolution
