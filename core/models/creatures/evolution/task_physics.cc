// Evolution Gym's tasks, with the `waves` brain.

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
#include "core/models/creatures/evolution/waves.h"
#include "core/models/creatures/gym/checks.h"

namespace deme::evolution {
namespace {

// A champion starts this many more times, with each point up to `kNudge` from its place.
constexpr int kNudgedStarts = 5;
constexpr double kNudge = 1e-5 * gym::kVoxel;

gym::Start StartOf(const Trial& trial) { return {.seed = trial.seed, .draws = trial.draws}; }

class TaskPhysics final : public Physics {
 public:
  TaskPhysics(gym::Scene scene, int cells) : scene_(std::move(scene)), cells_(cells) {}

  Traits traits() const override {
    return {.engine = "gym",
            .invalid_merit = -std::numeric_limits<double>::infinity(),
            .weights = WavesWeights(cells_)};
  }

  absl::Status CheckSettings(const v1::Evolution& settings) const override {
    return CheckTaskSettings(settings, scene_);
  }

  absl::Status CheckBody(const voxel::Body& body) const override {
    return gym::CheckBody(scene_, GridOf(body));
  }

  absl::Status CheckBrain(const v1::Creature& creature) const override {
    if (creature.has_task()) return CheckPhysicsVersion(creature, kTaskPhysicsVersion);
    return Refusal("the creature's brain is for deme's own physics, and cannot run a task; ",
                   "give the file as evolution.body to use its body alone");
  }

  void Label(RunSeed seed, v1::Creature& creature) const override {
    creature.set_physics_version(kTaskPhysicsVersion);
    creature.set_task(std::string(scene_.task().name));
    creature.set_brain(v1::Evolution::WAVES);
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

 private:
  absl::StatusOr<TrialResult> Run(const Trial& trial, const gym::Start& start, Watch& watch,
                                  Replay* replay = nullptr) {
    const StandardFloatMode float_mode;
    if (!start.draws.empty()) DEME_RETURN_IF_ERROR(gym::CheckDraws(scene_.task(), start.draws));
    if (!episode_) episode_.emplace();
    episode_->Reset(scene_, GridOf(trial.genome.body), start);
    std::optional<Waves> waves;
    if (trial.actions == nullptr) waves.emplace(trial.genome);
    std::optional<TaskRecorder> recorder;
    if (replay != nullptr) recorder.emplace(scene_.task(), *episode_, *replay);

    const auto control = [&](const gym::Episode& episode, std::span<double> actions) {
      const int step = episode.outcome().steps;
      if (waves) {
        waves->Act(step, actions);
      } else if (step < std::ssize(*trial.actions)) {
        std::ranges::copy((*trial.actions)[step], actions.begin());
      } else {
        return false;
      }
      if (recorder) recorder->NoteActions(actions);
      return true;
    };
    const std::optional<gym::Outcome> outcome = episode_->Run(control, watch);
    if (!outcome) return Cancelled();
    if (recorder) recorder->Finish();

    TrialResult result = {.episode =
                              Episode{outcome->steps, std::string(NameOf(outcome->ending)),
                                      outcome->ended(), outcome->deepest_penetration / gym::kVoxel,
                                      outcome->owes_score_to_penetration(), episode_->draws()}};
    if (outcome->ending == gym::Ending::kDiverged) {
      result.invalid = voxel::Invalid::kDiverged;
    } else {
      result.fitness = outcome->score;
    }
    return result;
  }

  gym::Scene scene_;
  int cells_;
  std::optional<gym::Episode> episode_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Physics>> MakeTaskPhysics(const v1::Evolution& settings) {
  DEME_ASSIGN_OR_RETURN(gym::Scene scene, SceneOf(settings));
  return std::make_unique<TaskPhysics>(std::move(scene), settings.width() * settings.height());
}

}  // namespace deme::evolution
