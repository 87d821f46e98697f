// Evolution Gym's tasks.

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/gym/contact.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/trial/physics.h"
#include "core/models/creatures/trial/task_recorder.h"

namespace deme::evolution {
namespace {

std::vector<Moment::Point> PointsOf(const gym::Episode& episode, const gym::Part& part) {
  const gym::State& state = episode.state();
  std::vector<Moment::Point> points;
  for (const bool in_contact : PointsInContact(episode.mesh(), part, state.positions)) {
    const size_t i = part.points.begin + points.size();
    points.push_back({state.positions[i].x, state.positions[i].y, state.velocities[i].x,
                      state.velocities[i].y, in_contact});
  }
  return points;
}

Moment MomentOf(const gym::Episode& episode, double reward, std::vector<double> commands) {
  const gym::Outcome& outcome = episode.outcome();
  Moment moment = {.step = outcome.steps,
                   .time = outcome.steps * gym::kStepSeconds,
                   .reward = reward,
                   .score = outcome.score,
                   .commands = std::move(commands)};
  for (const gym::Part& part : episode.mesh().parts) {
    if (part.scored)
      (&part == &episode.mesh().robot() ? moment.robot : moment.load) = PointsOf(episode, part);
  }
  return moment;
}

// What drives the muscles in one trial.
class Driver {
 public:
  // The episode has just been reset. It and the trial must outlive this.
  Driver(const Trial& trial, const brains::Layout& layout, const voxel::NoiseLevels& levels,
         const gym::Episode& episode)
      : trial_(trial),
        noise_(levels, {trial.seed, trial.number}),
        tremors_(levels.muscles > 0 ? layout.cells() : 0) {
    if (trial.actions == nullptr)
      brain_ = brains::Brain::Make(layout, trial.genome, episode, noise_);
  }

  // False once the trial's actions have run out.
  bool Act(int step, std::span<double> actions) {
    if (brain_) {
      brain_->Act(step, actions);
    } else if (step < std::ssize(*trial_.actions)) {
      std::ranges::copy((*trial_.actions)[step], actions.begin());
    } else {
      return false;
    }
    std::ranges::fill(tremors_, 0);
    noise_.AddToCommands(step, std::span(tremors_));
    for (size_t cell = 0, muscle = 0; cell < tremors_.size(); ++cell) {
      if (!IsMuscle(trial_.genome.body.cells[cell])) continue;
      // The range of an action is half that of a command.
      actions[muscle] = gym::Clamped(actions[muscle] + tremors_[cell] / 2);
      ++muscle;
    }
    return true;
  }

 private:
  const Trial& trial_;
  voxel::Noise noise_;
  std::unique_ptr<brains::Brain> brain_;
  // By cell; empty without noise on the muscles.
  std::vector<double> tremors_;
};

class TaskPhysics final : public Physics {
 public:
  explicit TaskPhysics(const TrialSetup& setup)
      : Physics(setup, {.invalid_merit = -std::numeric_limits<double>::infinity(),
                        .weight_owners = setup.layout().Owners()}),
        scene_(*setup.scene),
        give_up_(setup.give_up),
        pays_for_shape_(scene_.task().pays_for_shape()) {}

  absl::Status CheckBody(const voxel::Body& body) const override {
    return gym::CheckBody(scene_, GridOf(body));
  }

  absl::StatusOr<std::vector<TrialResult>> Play(std::span<const Trial> trials,
                                                Watch& watch) override {
    const StandardFloatMode float_mode;
    if (!episode_) episode_.emplace();
    std::vector<TrialResult> results;
    for (const Trial& trial : trials) {
      if (!trial.draws.empty()) DEME_RETURN_IF_ERROR(gym::CheckDraws(scene_.task(), trial.draws));
      if (!Run(trial, *episode_, watch)) return Cancelled();
      results.push_back(ResultOf(trial, *episode_));
    }
    return results;
  }

 private:
  // A shape that is still sagging must not pass for one that holds.
  bool IsGain(double mark, double score) const {
    return score > mark + give_up_.gain || (pays_for_shape_ && score < mark - give_up_.gain);
  }

  bool IsHopeless(Stage stage, const gym::Outcome& now, int step_of_last_gain) const {
    const bool has_sunk =
        give_up_.on_penetration && now.deepest_penetration > gym::kDeepPenetration;
    const bool is_stuck = give_up_.after > 0 && now.steps - step_of_last_gain >= give_up_.after;
    return (has_sunk && stage != Stage::kReport) || (is_stuck && stage == Stage::kSearch);
  }

  // False if the watch has stopped it.
  bool Run(const Trial& trial, gym::Episode& episode, Watch& watch) const {
    voxel::NoiseLevels noise;
    if (trial.disturbance == Disturbance::kNoise) noise = setup().noise;
    if (trial.disturbance == Disturbance::kCheck) noise.start = kNudge;
    episode.Reset(scene_, GridOf(trial.genome.body),
                  {trial.seed, trial.number, trial.draws, noise.start * gym::kVoxel});
    const brains::Layout layout = setup().layout();
    Driver driver(trial, layout, noise, episode);
    std::optional<TaskRecorder> recorder;
    if (trial.replay != nullptr) recorder.emplace(scene_.task(), episode, *trial.replay);
    if (trial.tracer != nullptr) (*trial.tracer)(MomentOf(episode, 0, {}));

    const gym::Outcome& now = episode.outcome();
    std::vector<double> actions(episode.muscles());
    double mark = 0;
    for (int step_of_gain = 0; !now.over() && !IsHopeless(trial.stage, now, step_of_gain) &&
                               driver.Act(now.steps, actions);) {
      if (!watch.Pulse()) return false;
      if (recorder) recorder->NoteActions(actions);
      const double reward = episode.Step(actions);
      if (trial.tracer != nullptr) (*trial.tracer)(MomentOf(episode, reward, actions));
      if (IsGain(mark, now.score)) std::tie(mark, step_of_gain) = std::pair(now.score, now.steps);
    }
    if (recorder) recorder->Finish();
    return true;
  }

  TrialResult ResultOf(const Trial& trial, const gym::Episode& episode) const {
    const gym::Outcome& outcome = episode.outcome();
    const double ill_gotten = std::max(0.0, outcome.score_after_deep_penetration);
    const std::string fault = episode.fault();
    const bool is_valid = outcome.ending != gym::Ending::kDiverged && fault.empty();
    const bool is_undisturbed = trial.disturbance == Disturbance::kNone ||
                                (trial.disturbance == Disturbance::kNoise && !setup().has_noise());
    const double reached = outcome.score - (setup().discounts_penetration ? ill_gotten : 0);
    return {.fitness = is_valid ? reached : voxel::kInvalidFitness,
            .invalid = is_valid ? voxel::Invalid::kNo : voxel::Invalid::kDiverged,
            .reached = reached,
            .steps = outcome.steps,
            .episode =
                Episode{.steps = outcome.steps,
                        .ending = outcome.ending.name,
                        .ended = outcome.ended(),
                        .deepest_penetration = outcome.deepest_penetration / gym::kVoxel,
                        .owes_score_to_penetration = outcome.owes_score_to_penetration(),
                        .draws = episode.draws(),
                        .score = outcome.score,
                        .is_clean = outcome.over() && is_valid && is_undisturbed && ill_gotten == 0,
                        .measures = episode.measures(),
                        .fault = fault}};
  }

  const gym::Scene& scene_;
  TrialSetup::GiveUp give_up_;
  // The task finds it by reading its reward, which is too slow for every step.
  bool pays_for_shape_;
  // Made when it is first needed, since a coordinator never needs it.
  std::optional<gym::Episode> episode_;
};

}  // namespace

gym::Grid GridOf(const voxel::Body& body) {
  gym::Grid grid = {.width = body.width, .height = body.height};
  for (int cell = 0; cell < body.size(); ++cell) {
    grid.cells.push_back(static_cast<gym::Material>(body.cells[cell]));
  }
  return grid;
}

voxel::Body BodyOf(const gym::Grid& grid) {
  voxel::Body body = {.width = grid.width, .height = grid.height};
  for (int cell = 0; cell < body.size(); ++cell) {
    body.cells[cell] = static_cast<voxel::Material>(grid.cells[cell]);
  }
  return body;
}

std::unique_ptr<Physics> MakeTaskPhysics(const TrialSetup& setup) {
  return std::make_unique<TaskPhysics>(setup);
}

}  // namespace deme::evolution
