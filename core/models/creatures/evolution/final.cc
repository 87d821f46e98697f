#include "core/models/creatures/evolution/final.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/models/creatures/trial/checks.h"
#include "core/models/creatures/trial/scoring.h"

namespace deme::evolution {
namespace {

// A score that is further above the mean than this part of it would flag its champion.
constexpr double kCredibleLuck = 0.25;

void NoteChecks(const Checks& checks, v1::EvolutionRecord::Champion& champion) {
  if (const auto& episode = checks.plain.episode) {
    champion.set_deepest_penetration(static_cast<float>(episode->deepest_penetration));
    champion.set_owes_score_to_penetration(episode->owes_score_to_penetration);
    champion.set_nudged_fitness(static_cast<float>(checks.second.fitness));
  } else {
    champion.set_fine_fitness(FitnessOrNan(checks.second));
  }
}

}  // namespace

bool NeedsFreshTrials(const v1::Evolution& settings) {
  const v1::Evolution::Noise& noise = settings.noise();
  return settings.trials() > 1 || noise.sensors() > 0 || noise.muscles() > 0 || noise.start() > 0 ||
         GivesUp(settings);
}

absl::StatusOr<size_t> HoldFinal(const v1::Evolution& settings, Physics& physics,
                                 std::vector<Trial> finalists, Watch& watch) {
  for (Trial& trial : finalists) trial.stage = Stage::kFinal;
  DEME_ASSIGN_OR_RETURN(std::vector<Score> scores, TryAfresh(physics, finalists, kFirstFinalTrial,
                                                             settings.champion_trials(), watch));
  if (settings.noiseless_final()) {
    for (Trial& trial : finalists) trial.disturbance = Disturbance::kNone;
    DEME_ASSIGN_OR_RETURN(const auto noiseless, TryRepeatedly(physics, finalists, 1, watch));
    for (size_t i = 0; i < scores.size(); ++i) {
      scores[i].invalid_trials += noiseless[i].invalid_trials;
      double& merit = scores[i].result.reached;
      merit = std::min(noiseless[i].result.reached, merit + kCredibleLuck * std::abs(merit));
    }
  }
  const auto standing = [](const Score& score) {
    return std::pair(score.invalid_trials, -score.result.reached);
  };
  return std::ranges::min_element(scores, {}, standing) - scores.begin();
}

absl::Status ExamineChampions(const v1::Evolution& settings, Physics& physics,
                              const std::vector<Trial>& trials,
                              std::span<v1::EvolutionRecord::Champion* const> champions,
                              Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const std::vector<Checks> checks, Check(physics, trials, watch));
  for (size_t i = 0; i < checks.size(); ++i) NoteChecks(checks[i], *champions[i]);
  if (!NeedsFreshTrials(settings)) return absl::OkStatus();
  DEME_ASSIGN_OR_RETURN(const auto scores, TryAfresh(physics, trials, kFirstFreshTrial,
                                                     settings.champion_trials(), watch));
  for (size_t i = 0; i < scores.size(); ++i) {
    champions[i]->set_noiseless_fitness(FitnessOrNan(checks[i].plain));
    champions[i]->set_fresh_fitness(static_cast<float>(scores[i].result.reached));
    champions[i]->set_fresh_sd(static_cast<float>(scores[i].sd));
    champions[i]->set_fresh_invalid_share(static_cast<float>(scores[i].invalid_trials) /
                                          static_cast<float>(scores[i].trials));
  }
  return absl::OkStatus();
}

}  // namespace deme::evolution
