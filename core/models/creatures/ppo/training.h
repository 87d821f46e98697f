#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/watch.h"
#include "core/models/creatures/ppo/agent.h"
#include "core/models/creatures/ppo/environment.h"
#include "core/models/creatures/ppo/update.h"

namespace deme::ppo {

// Of one call of `Training::Train`.
struct Report {
  int64_t steps = 0;
  // Those that came to an end, with exploration's noise, and the sum of their scores.
  int64_t episodes = 0;
  double total_score = 0;
  // Of those scores.
  double variance = 0;
  // Means over its updates.
  Diagnostics diagnostics;

  Moments scores() const {
    const auto count = static_cast<double>(episodes);
    return {count, episodes > 0 ? total_score / count : 0, variance};
  }
  void AddEpisode(double score) {
    Moments all = scores();
    all.Add(score);
    ++episodes;
    total_score += score;
    variance = all.variance;
  }
};

// Trains one body's brain. Its bits depend on the course and on what it inherited, and not on where
// it was stopped, saved or resumed. For one thread at a time.
class Training {
 public:
  // From random weights.
  explicit Training(const Course& course);
  // Carries on from an agent of the same layout, of any body in any world.
  Training(Course course, Agent agent);
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;

  // Makes whole updates until `steps()` is at least that. It gives nothing once `watch.Pulse()` is
  // false, and is then of no further use.
  std::optional<Report> Train(int64_t steps, Watch& watch);

  // Of the task, in all episodes together.
  int64_t steps() const { return counters_.steps; }
  const Agent& agent() const { return agent_; }
  // The latest update's experience.
  const Rollout& rollout() const { return rollout_; }

  // In the form of policy.h. Unless the learning rate falls, the actor's weights keep jittering, so
  // these are their mean over about the last tenth of the updates.
  std::vector<float> PolicyNumbers() const;
  // The agent alone, for `Inherit`.
  std::string Bequest() const;
  // The whole state, for `Resume` or `Inherit`.
  std::string Save() const;

  // One of these three may come before `Train`. The last two give false for bytes that are damaged
  // or do not fit, and the training is then of no further use.

  // Starts from a sound policy of the same layout, with a new critic.
  void Adopt(std::span<const float> policy);
  // Starts from the agent of another training of the same layout, of any body in any world.
  [[nodiscard]] bool Inherit(std::string_view bytes);
  // Carries on a training of the same course.
  [[nodiscard]] bool Resume(std::string_view bytes);

 private:
  struct Counters {
    int64_t steps = 0;
    uint64_t updates = 0;
    // Those begun.
    uint64_t episodes = 0;
  };

  std::deque<Environment> StartEnvironments();
  double LearningRate() const;
  void AverageActor();
  bool Collect(Report& report, Watch& watch);
  void ObserveAll(std::span<float> rows);
  float ValueOfStateIn(const Environment& environment);

  Course course_;
  Counters counters_;
  std::deque<Environment> environments_;
  Agent agent_;
  std::vector<float> mean_actor_;
  Wiring wiring_;
  Network actor_;
  Network critic_;
  Updater updater_;
  Rollout rollout_;
  // For each episode, the values of the wiring's inputs.
  std::vector<double> observed_;
};

}  // namespace deme::ppo
