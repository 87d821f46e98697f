#pragma once

// What creatures are worth, apart from any search. All of these require checked settings, and
// creatures that fit them.

#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/evolution/scoring.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// Which of at least one creature does best in trials that the search has not met: the one with the
// fewest invalid trials, then the one that gets furthest, and then the first.
absl::StatusOr<size_t> HoldFinal(const v1::Evolution& settings, std::vector<Trial> finalists,
                                 Watch& watch);

// Notes in a finished run's champions whether their scores can be trusted and, if they need
// them, what they score in fresh trials.
absl::Status ExamineChampions(const v1::Evolution& settings, const std::vector<Trial>& trials,
                              std::span<v1::EvolutionRecord::Champion* const> champions,
                              Watch& watch);

// The settings with just one of their terrains.
v1::Evolution OnTerrain(v1::Evolution settings, int terrain);

struct Assessment {
  // Over the settings' `trials`.
  Score score;
  // What `Physics::Examine` gave, without noise.
  TrialResult second;
  v1::EvolutionRecord::Champion champion;
  // Why its score should not be trusted, in sentences.
  std::vector<std::string> flags;
};

// Without `examine`, only the scores.
absl::StatusOr<std::vector<Assessment>> Assess(const v1::Evolution& settings,
                                               const std::vector<Trial>& trials, bool examine,
                                               Watch& watch);

}  // namespace deme::evolution
