#include "core/models/creatures/gym/episode.h"

#include "core/math/float_mode.h"

namespace deme::gym {

Episode::Episode(Engine engine)
    : physics_(engine == Engine::kPlain ? MakePlainPhysics() : MakeTunedPhysics()) {}

void Episode::Reset(const Scene& scene, const Grid& body, const Start& start) {
  const StandardFloatMode mode;
  task_ = &scene.task();
  has_step_limit_ = start.has_step_limit;
  draws_ = start.draws.empty() ? Draw(*task_, Random(start.seed, kDrawsPurpose, start.trial))
                               : start.draws;
  scene.BuildMesh(body, draws_, mesh_);
  if (start.nudge != 0) {
    Random random(start.seed, kNudgePurpose, start.trial);
    for (int i = mesh_.robot().points.begin; i < mesh_.robot().points.end; ++i) {
      mesh_.start[i] += start.nudge * Vector{2 * random.Uniform() - 1, 2 * random.Uniform() - 1};
    }
  }
  state_ = {mesh_.start, std::vector<Vector>(mesh_.start.size())};
  physics_->Reset(mesh_);
  referee_.Reset(*task_, mesh_, state_, draws_);
  outcome_ = {};
  actions_.assign(body.muscles(), 1);
}

double Episode::Step(std::span<const double> actions) {
  const StandardFloatMode mode;
  return outcome_.over() ? 0 : StepInStandardMode(actions);
}

std::optional<Outcome> Episode::Run(const Controller& control, Watch& watch) {
  const StandardFloatMode mode;
  while (!outcome_.over() && control(*this, actions_)) {
    if (!watch.Pulse()) return std::nullopt;
    StepInStandardMode(actions_);
  }
  return outcome_;
}

void Episode::Observe(std::span<double> observation) const {
  const StandardFloatMode mode;
  referee_.Observe(observation);
}

double Episode::StepInStandardMode(std::span<const double> actions) {
  const StepResult result = physics_->Step(actions, state_);
  auto [reward, ending] = referee_.Judge();
  if (result != StepResult::kSound) {
    reward -= 3;
    ending = result == StepResult::kCollapsed ? Ending::kCollapsed : Ending::kDiverged;
  }
  if (++outcome_.steps == task_->steps && has_step_limit_ && ending == Ending::kNo)
    ending = Ending::kStepLimit;
  outcome_.ending = ending;
  outcome_.score += reward;
  outcome_.deepest_penetration = state_.deepest_penetration;
  if (state_.deepest_penetration > kDeepPenetration)
    outcome_.score_after_deep_penetration += reward;
  return reward;
}

}  // namespace deme::gym
