// Evolution Gym's tasks.

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/physics.h"
#include "core/models/creatures/evolution/task_recorder.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/gym/contact.h"
#include "core/models/creatures/gym/laws.h"

namespace deme::evolution {
namespace {

// A champion starts this many more times, with each point up to `kNudge` from its place.
constexpr int kNudgedStarts = 5;
constexpr double kNudge = 1e-5 * gym::kVoxel;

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
  TaskPhysics(gym::Scene scene, const v1::Evolution& settings)
      : scene_(std::move(scene)),
        brain_(settings.brain()),
        layout_(LayoutOf(settings, scene_.task())),
        noise_(NoiseOf(settings)),
        give_up_(settings.give_up()),
        traits_{.engine = "gym",
                .invalid_merit = -std::numeric_limits<double>::infinity(),
                .weight_owners = layout_.Owners()} {}

  const Traits& traits() const override { return traits_; }

  absl::Status CheckSettings(const v1::Evolution& settings) const override {
    return CheckTaskSettings(settings, scene_);
  }

  absl::Status CheckBody(const voxel::Body& body) const override {
    return gym::CheckBody(scene_, GridOf(body));
  }

  absl::Status CheckBrain(const v1::Creature& creature) const override {
    constexpr char kUseBody[] = "; give the file as evolution.body to use its body alone";
    const gym::Task* bred_for = gym::FindTask(creature.task());
    if (bred_for == nullptr) {
      return Refusal("the creature's brain is for deme's own physics, and cannot run a task",
                     kUseBody);
    }
    DEME_RETURN_IF_ERROR(CheckPhysicsVersion(creature, kTaskPhysicsVersion));
    if (creature.brain() != brain_) {
      return Refusal("it needs evolution.brain to be ", BrainName(creature.brain()), ", not ",
                     BrainName(brain_));
    }
    if (!IsNetwork(layout_.kind)) return absl::OkStatus();
    if (bred_for->senses != scene_.task().senses || bred_for->sight != scene_.task().sight) {
      return Refusal("the creature's brain senses the observation of ", creature.task(), ", and ",
                     std::string(scene_.task().name), " has another", kUseBody);
    }
    return CheckFits("hidden_units", creature.hidden_units(), layout_.hidden_units);
  }

  void Label(RunSeed seed, v1::Creature& creature) const override {
    creature.set_physics_version(kTaskPhysicsVersion);
    creature.set_task(std::string(scene_.task().name));
    creature.set_brain(brain_);
    if (IsNetwork(layout_.kind)) creature.set_hidden_units(layout_.hidden_units);
    creature.set_seed(seed.seed);
    creature.set_replicate(seed.replicate);
  }

  absl::StatusOr<std::vector<TrialResult>> Try(std::span<const Trial> trials,
                                               Watch& watch) override {
    std::vector<TrialResult> results;
    for (const Trial& trial : trials) {
      DEME_ASSIGN_OR_RETURN(results.emplace_back(), Run(trial, StartOf(trial), watch));
    }
    return results;
  }

  absl::StatusOr<std::vector<TrialResult>> Examine(
      std::span<const Trial> trials, std::span<v1::EvolutionRecord::Champion* const> champions,
      Watch& watch) override {
    std::vector<TrialResult> medians;
    for (size_t i = 0; i < trials.size(); ++i) {
      const Trial& trial = trials[i];
      DEME_ASSIGN_OR_RETURN(const TrialResult usual, Run(trial, StartOf(trial), watch));
      champions[i]->set_deepest_penetration(static_cast<float>(usual.episode->deepest_penetration));
      champions[i]->set_owes_score_to_penetration(usual.episode->owes_score_to_penetration);

      std::array<TrialResult, kNudgedStarts> nudged;
      for (size_t start = 0; start < nudged.size(); ++start) {
        DEME_ASSIGN_OR_RETURN(nudged[start],
                              Run(trial, {trial.seed, start, usual.episode->draws, kNudge}, watch));
      }
      std::ranges::sort(nudged, {}, &TrialResult::fitness);
      medians.push_back(nudged[kNudgedStarts / 2]);
      champions[i]->set_nudged_fitness(static_cast<float>(medians.back().fitness));
    }
    return medians;
  }

  bool IsExamined(const v1::EvolutionRecord::Champion& champion) const override {
    return champion.has_nudged_fitness();
  }

  absl::StatusOr<Replay> Play(const Trial& trial, int /*terrain*/, Watch& watch) override {
    Replay replay = {.body = trial.genome.body};
    DEME_ASSIGN_OR_RETURN(replay.result, Run(trial, StartOf(trial), watch, &replay));
    return replay;
  }

  absl::Status Trace(const Trial& trial, const Tracer& tracer, Watch& watch) override {
    const StandardFloatMode float_mode;
    DEME_RETURN_IF_ERROR(Reset(trial, StartOf(trial)));
    Driver driver(trial, layout_, noise_, *episode_);
    const gym::Outcome& outcome = episode_->outcome();
    for (Moment moment; watch.Pulse(); moment.reward = episode_->Step(moment.commands)) {
      moment.step = outcome.steps;
      moment.time = outcome.steps * gym::kStepSeconds;
      moment.score = outcome.score;
      for (const gym::Part& part : episode_->mesh().parts) {
        if (part.scored)
          (&part == &episode_->mesh().robot() ? moment.robot : moment.load) =
              PointsOf(*episode_, part);
      }
      tracer(moment);
      moment.commands.resize(episode_->muscles());
      if (outcome.over() || !driver.Act(outcome.steps, moment.commands)) return absl::OkStatus();
    }
    return Cancelled();
  }

 private:
  gym::Start StartOf(const Trial& trial) const {
    return {trial.seed, trial.number, trial.draws, noise_.start * gym::kVoxel};
  }

  // A shape that is still sagging must not pass for one that holds.
  bool IsGain(double mark, double score) const {
    using enum gym::Aim;
    const gym::Aim aim = scene_.task().aim;
    const bool is_shape =
        aim == kGrowArea || aim == kShrinkArea || aim == kGrowWidth || aim == kGrowHeight;
    return score > mark + give_up_.gain() || (is_shape && score < mark - give_up_.gain());
  }

  bool IsHopeless(Stage stage, const gym::Outcome& now, int step_of_last_gain) const {
    const bool has_sunk =
        give_up_.on_penetration() && now.deepest_penetration > gym::kDeepPenetration;
    const bool is_stuck =
        give_up_.after() > 0 && now.steps - step_of_last_gain >= int64_t{give_up_.after()};
    return (has_sunk && stage != Stage::kReport) || (is_stuck && stage == Stage::kSearch);
  }

  absl::Status Reset(const Trial& trial, const gym::Start& start) {
    if (!start.draws.empty()) DEME_RETURN_IF_ERROR(gym::CheckDraws(scene_.task(), start.draws));
    if (!episode_) episode_.emplace();
    episode_->Reset(scene_, GridOf(trial.genome.body), start);
    return absl::OkStatus();
  }

  absl::StatusOr<TrialResult> Run(const Trial& trial, const gym::Start& start, Watch& watch,
                                  Replay* replay = nullptr) {
    const StandardFloatMode float_mode;
    DEME_RETURN_IF_ERROR(Reset(trial, start));
    Driver driver(trial, layout_, noise_, *episode_);
    std::optional<TaskRecorder> recorder;
    if (replay != nullptr) recorder.emplace(scene_.task(), *episode_, *replay);

    gym::Outcome last_gain;
    const auto control = [&](const gym::Episode& episode, std::span<double> actions) {
      if (IsGain(last_gain.score, episode.outcome().score)) last_gain = episode.outcome();
      if (IsHopeless(trial.stage, episode.outcome(), last_gain.steps)) return false;
      if (!driver.Act(episode.outcome().steps, actions)) return false;
      if (recorder) recorder->NoteActions(actions);
      return true;
    };
    const std::optional<gym::Outcome> outcome = episode_->Run(control, watch);
    if (!outcome) return Cancelled();
    if (recorder) recorder->Finish();

    TrialResult result = {
        .reached = outcome->score,
        .steps = outcome->steps,
        .episode = Episode{outcome->steps, std::string(NameOf(outcome->ending)), outcome->ended(),
                           outcome->deepest_penetration / gym::kVoxel,
                           outcome->owes_score_to_penetration(), episode_->draws()}};
    if (outcome->ending == gym::Ending::kDiverged) {
      result.invalid = voxel::Invalid::kDiverged;
    } else {
      result.fitness = outcome->score;
    }
    return result;
  }

  gym::Scene scene_;
  v1::Evolution::Brain brain_;
  brains::Layout layout_;
  voxel::NoiseLevels noise_;
  v1::Evolution::GiveUp give_up_;
  Traits traits_;
  std::optional<gym::Episode> episode_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Physics>> MakeTaskPhysics(const v1::Evolution& settings) {
  DEME_ASSIGN_OR_RETURN(gym::Scene scene, SceneOf(settings));
  return std::make_unique<TaskPhysics>(std::move(scene), settings);
}

}  // namespace deme::evolution
