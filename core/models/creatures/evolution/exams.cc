#include "core/models/creatures/evolution/exams.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/trial/checks.h"
#include "core/models/creatures/trial/scoring.h"

namespace deme::evolution {
namespace {

using Verdicts = std::vector<v1::ExamVerdict>;

// A score that is further above the mean than this part of it would flag its champion.
constexpr double kCredibleLuck = 0.25;

void NoteMeasures(const TrialResult& result, v1::ExamVerdict& verdict) {
  if (!result.episode) return;
  for (const double value : result.episode->measures)
    verdict.mutable_findings()->add_measures(result.valid() ? static_cast<float>(value) : NAN);
}

v1::ExamVerdict VerdictOf(const Checks& checks) {
  const auto& [plain, second, mean_reached] = checks;
  v1::ExamVerdict verdict;
  verdict.set_fails_checks(checks.doubts().any());
  verdict.set_is_chaotic(checks.is_chaotic());
  verdict.set_merit(static_cast<float>(
      verdict.fails_checks() || verdict.is_chaotic() ? mean_reached : plain.reached));
  NoteMeasures(plain, verdict);
  v1::EvolutionRecord::Champion& findings = *verdict.mutable_findings();
  findings.set_noiseless_fitness(FitnessOrNan(plain));
  if (const auto& episode = plain.episode) {
    findings.set_deepest_penetration(static_cast<float>(episode->deepest_penetration));
    findings.set_owes_score_to_penetration(episode->owes_score_to_penetration);
    findings.set_nudged_fitness(static_cast<float>(second.fitness));
    if (episode->is_clean) verdict.set_episode_score(episode->score);
  } else {
    findings.set_fine_fitness(FitnessOrNan(second));
  }
  return verdict;
}

v1::ExamVerdict VerdictOf(const Score& score) {
  v1::ExamVerdict verdict;
  verdict.set_merit(score.result.reached);
  verdict.set_invalid_trials(score.invalid_trials);
  if (!std::isnan(score.best_episode)) verdict.set_episode_score(score.best_episode);
  verdict.set_episode_trial(score.best_trial);
  if (score.result.episode) verdict.set_fault(score.result.episode->fault);
  NoteMeasures(score.result, verdict);
  v1::EvolutionRecord::Champion& findings = *verdict.mutable_findings();
  findings.set_fresh_fitness(static_cast<float>(score.result.reached));
  findings.set_fresh_sd(static_cast<float>(score.sd));
  findings.set_fresh_invalid_share(static_cast<float>(score.invalid_trials) /
                                   static_cast<float>(score.trials));
  findings.set_fresh_trials(score.trials);
  return verdict;
}

template <typename Result>
absl::StatusOr<Verdicts> VerdictsOf(const absl::StatusOr<std::vector<Result>>& results) {
  DEME_RETURN_IF_ERROR(results.status());
  Verdicts verdicts;
  for (const Result& result : *results) verdicts.push_back(VerdictOf(result));
  return verdicts;
}

absl::Status CapAtNoiseless(Physics& physics, std::vector<Trial> trials, Verdicts& verdicts,
                            Watch& watch) {
  for (Trial& trial : trials) {
    trial.disturbance = Disturbance::kNone;
    trial.number = 0;
  }
  DEME_ASSIGN_OR_RETURN(const std::vector<TrialResult> noiseless, physics.Play(trials, watch));
  for (size_t i = 0; i < verdicts.size(); ++i) {
    const double merit = verdicts[i].merit();
    verdicts[i].set_invalid_trials(verdicts[i].invalid_trials() + (noiseless[i].valid() ? 0 : 1));
    verdicts[i].set_merit(std::min(noiseless[i].reached, merit + kCredibleLuck * std::abs(merit)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Verdicts> HoldExam(ExamKind kind, const v1::Evolution& settings, Physics& physics,
                                  std::vector<Trial> trials, Watch& watch) {
  using enum ExamKind;
  if (kind == kChecks) return VerdictsOf(Check(physics, std::move(trials), watch));
  if (kind == kFault)
    return VerdictsOf(TryRepeatedly(physics, std::move(trials), settings.trials(), watch));

  const bool draws_lots = DrawsLots(settings, physics.setup());
  const bool nudges = kind == kFreshNudged || (kind == kFinal && UsesPpo(settings) && !draws_lots);
  const bool vary = physics.setup().trials_vary() || nudges || draws_lots;
  for (Trial& trial : trials) {
    if (vary) trial.number = kind == kFinal ? kFirstFinalTrial : kFirstFreshTrial;
    if (kind == kFinal) trial.stage = Stage::kFinal;
    if (nudges) trial.disturbance = Disturbance::kCheck;
  }
  DEME_ASSIGN_OR_RETURN(
      Verdicts verdicts,
      VerdictsOf(TryRepeatedly(physics, trials, vary ? settings.champion_trials() : 1, watch)));
  if (kind == kFinal && settings.noiseless_final())
    DEME_RETURN_IF_ERROR(CapAtNoiseless(physics, std::move(trials), verdicts, watch));
  return verdicts;
}

}  // namespace deme::evolution
