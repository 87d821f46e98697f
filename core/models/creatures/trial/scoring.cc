#include "core/models/creatures/trial/scoring.h"

#include <cmath>
#include <utility>

namespace deme::evolution {
namespace {

// Means by Welford's method, so that equal trials give exactly their own score.
class ScoreSums {
 public:
  void Add(TrialResult result, uint64_t number) {
    ++trials_;
    if (result.episode) AddEpisode(*result.episode, number);
    const double deviation = result.reached - reached_;
    reached_ += deviation / trials_;
    squares_ += deviation * (result.reached - reached_);
    contact_ += (result.mean_contact - contact_) / trials_;
    height_ += (result.mean_height - height_) / trials_;
    steps_ += result.steps;
    if (!result.valid()) ++score_.invalid_trials;
    if (trials_ == 1 || (!result.valid() && score_.result.valid()))
      score_.result = std::move(result);
  }

  Score Finish() && {
    TrialResult& result = score_.result;
    result.reached = reached_;
    result.steps = steps_;
    if (result.valid() && trials_ > 1) {
      result.fitness = reached_;
      result.mean_contact = static_cast<float>(contact_);
      result.mean_height = static_cast<float>(height_);
      if (result.episode) result.episode->measures = measures_;
    }
    score_.trials = trials_;
    score_.sd = trials_ > 1 ? std::sqrt(squares_ / (trials_ - 1)) : NAN;
    return std::move(score_);
  }

 private:
  void AddEpisode(const Episode& episode, uint64_t number) {
    measures_.resize(episode.measures.size());
    for (size_t i = 0; i < measures_.size(); ++i)
      measures_[i] += (episode.measures[i] - measures_[i]) / trials_;
    if (!episode.is_clean || episode.score <= score_.best_episode) return;
    score_.best_episode = episode.score;
    score_.best_trial = number;
  }

  Score score_;
  int trials_ = 0;
  int64_t steps_ = 0;
  double reached_ = 0;
  double squares_ = 0;
  double contact_ = 0;
  double height_ = 0;
  std::vector<double> measures_;
};

}  // namespace

absl::StatusOr<std::vector<Score>> TryRepeatedly(Physics& physics, std::vector<Trial> trials,
                                                 uint32_t count, Watch& watch) {
  std::vector<ScoreSums> sums(trials.size());
  for (uint32_t round = 0; round < count; ++round) {
    DEME_ASSIGN_OR_RETURN(std::vector<TrialResult> results, physics.Play(trials, watch));
    for (size_t i = 0; i < trials.size(); ++i) {
      sums[i].Add(std::move(results[i]), trials[i].number++);
    }
  }
  std::vector<Score> scores;
  scores.reserve(sums.size());
  for (ScoreSums& sum : sums) scores.push_back(std::move(sum).Finish());
  return scores;
}

}  // namespace deme::evolution
