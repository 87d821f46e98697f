#include "core/models/creatures/evolution/assessment.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/measures.h"

namespace deme::evolution {
namespace {

// A score that is further above the mean than this part of it would flag its champion.
constexpr double kCredibleLuck = 0.25;

// Noise would hide what a finer step or a nudge does.
absl::StatusOr<std::vector<TrialResult>> ExamineWithoutNoise(
    const v1::Evolution& settings, const std::vector<Trial>& trials,
    std::span<v1::EvolutionRecord::Champion* const> champions, Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Physics> physics, Physics::For(Noiseless(settings)));
  if (NeedsFreshTrials(settings)) {
    DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> results, physics->Try(trials, watch));
    for (size_t i = 0; i < results.size(); ++i) {
      champions[i]->set_noiseless_fitness(
          results[i].valid() ? static_cast<float>(results[i].fitness) : NAN);
    }
  }
  return physics->Examine(trials, champions, watch);
}

// `count` trials each, numbered from `first` or, where trials do not vary, the one that there is.
absl::StatusOr<std::vector<Score>> TryAfresh(const v1::Evolution& settings,
                                             std::vector<Trial> trials, uint64_t first,
                                             uint32_t count, Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Physics> physics, Physics::For(settings));
  if (!TrialsVary(settings)) return TryRepeatedly(*physics, std::move(trials), 1, watch);
  for (Trial& trial : trials) trial.number = first;
  return TryRepeatedly(*physics, std::move(trials), count, watch);
}

}  // namespace

absl::StatusOr<size_t> HoldFinal(const v1::Evolution& settings, std::vector<Trial> finalists,
                                 Watch& watch) {
  for (Trial& trial : finalists) trial.stage = Stage::kFinal;
  DEME_ASSIGN_OR_RETURN(std::vector<Score> scores, TryAfresh(settings, finalists, kFirstFinalTrial,
                                                             settings.champion_trials(), watch));
  if (settings.noiseless_final()) {
    DEME_ASSIGN_OR_RETURN(const std::vector<Score> noiseless,
                          TryAfresh(Noiseless(settings), finalists, 0, 1, watch));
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

absl::Status ExamineChampions(const v1::Evolution& settings, const std::vector<Trial>& trials,
                              std::span<v1::EvolutionRecord::Champion* const> champions,
                              Watch& watch) {
  DEME_RETURN_IF_ERROR(ExamineWithoutNoise(settings, trials, champions, watch).status());
  if (!NeedsFreshTrials(settings)) return absl::OkStatus();
  const uint32_t count = TrialsVary(settings) ? settings.champion_trials() : 1;
  DEME_ASSIGN_OR_RETURN(const std::vector<Score> scores,
                        TryAfresh(settings, trials, kFirstFreshTrial, count, watch));
  for (size_t i = 0; i < scores.size(); ++i) {
    champions[i]->set_fresh_fitness(static_cast<float>(scores[i].result.reached));
    champions[i]->set_fresh_sd(static_cast<float>(scores[i].sd));
    champions[i]->set_fresh_invalid_share(static_cast<float>(scores[i].invalid_trials) /
                                          static_cast<float>(count));
  }
  return absl::OkStatus();
}

v1::Evolution OnTerrain(v1::Evolution settings, int terrain) {
  settings.mutable_terrain()->SwapElements(0, terrain);
  settings.mutable_terrain()->DeleteSubrange(1, settings.terrain_size() - 1);
  return settings;
}

absl::StatusOr<std::vector<Assessment>> Assess(const v1::Evolution& settings,
                                               const std::vector<Trial>& trials, bool examine,
                                               Watch& watch) {
  DEME_ASSIGN_OR_RETURN(std::vector<Score> scores,
                        TryAfresh(settings, trials, kFirstFreshTrial, settings.trials(), watch));
  std::vector<Assessment> assessments(trials.size());
  for (size_t i = 0; i < trials.size(); ++i) assessments[i].score = std::move(scores[i]);
  if (!examine) return assessments;

  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Physics> physics, Physics::For(settings));
  std::vector<v1::EvolutionRecord::Champion*> champions;
  for (size_t i = 0; i < trials.size(); ++i) {
    v1::Creature& creature = *champions.emplace_back(&assessments[i].champion)->mutable_creature();
    physics->Label(trials[i].seed, creature);
    creature.set_fitness(static_cast<float>(assessments[i].score.result.fitness));
  }
  DEME_ASSIGN_OR_RETURN(const auto second, ExamineWithoutNoise(settings, trials, champions, watch));
  for (size_t i = 0; i < trials.size(); ++i) {
    assessments[i].second = second[i];
    if (assessments[i].score.result.valid()) assessments[i].flags = FlagsOf(*champions[i]);
  }
  return assessments;
}

}  // namespace deme::evolution
