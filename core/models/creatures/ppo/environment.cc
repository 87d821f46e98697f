#include "core/models/creatures/ppo/environment.h"

#include <algorithm>

#include "core/models/creatures/ppo/moments.h"

namespace deme::ppo {

Environment::Environment(const Course& course, uint64_t trial)
    : course_(course), episode_(course.engine) {
  Restart(trial);
}

gym::Start Environment::StartOf(uint64_t trial) const {
  return {
      .seed = course_.seed, .trial = trial, .nudge = course_.settings.start_noise * gym::kVoxel};
}

void Environment::Restart(uint64_t trial) {
  episode_.Reset(*course_.scene, course_.body, StartOf(trial));
  actions_.assign(episode_.muscles(), kRestingAction);
  notes_ = {.trial = trial};
}

bool Environment::Restore(const Notes& notes, std::string_view episode) {
  notes_ = notes;
  return episode_.Restore(*course_.scene, course_.body, StartOf(notes.trial), episode) &&
         !episode_.outcome().over();
}

Environment::Result Environment::Step(const Wiring& wiring, std::span<const float> outputs) {
  Result result;
  while (result.steps < course_.settings.action_repeat && result.sequel == Sequel::kGoesOn) {
    wiring.Drive(episode_, outputs, actions_);
    const double reward = Bounded(episode_.Step(actions_));
    const double felt = Felt(reward);
    result.reward += felt;
    result.forgiven += reward - felt;
    result.sequel = Judge();
    ++result.steps;
  }
  notes_.discounted_return = course_.settings.gamma * notes_.discounted_return + result.reward;
  return result;
}

double Environment::Felt(double reward) const {
  const gym::Outcome& outcome = episode_.outcome();
  const std::optional<double> stake = course_.settings.stake;
  if (!stake || !outcome.ended()) return reward;
  if (outcome.ending == gym::Ending::kCollapsed) return 2 * reward;
  return std::max(reward, -*stake * std::max(Bounded(outcome.score) - reward, 0.0));
}

bool Environment::has_sunk() const {
  return course_.settings.end_at_penetration &&
         episode_.outcome().deepest_penetration > gym::kDeepPenetration;
}

Sequel Environment::Judge() {
  const Settings& settings = course_.settings;
  const gym::Outcome& outcome = episode_.outcome();
  if (outcome.ended()) return Sequel::kTerminated;
  if (outcome.score > notes_.mark + settings.gain) {
    notes_.mark = outcome.score;
    notes_.step_of_mark = outcome.steps;
  }
  const bool is_stuck =
      settings.patience > 0 && notes_.step_of_mark <= outcome.steps - settings.patience;
  return outcome.over() || is_stuck || has_sunk() ? Sequel::kTruncated : Sequel::kGoesOn;
}

}  // namespace deme::ppo
