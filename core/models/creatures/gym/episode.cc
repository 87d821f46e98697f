#include "core/models/creatures/gym/episode.h"

#include <utility>

#include "core/math/float_mode.h"
#include "core/models/creatures/gym/laws.h"

namespace deme::gym {

void Episode::Reset(const Scene& scene, const Grid& body, const Start& start) {
  const StandardFloatMode mode;
  scene_ = &scene;
  has_step_limit_ = start.has_step_limit;
  draws_ = start.draws.empty() ? Draw(scene.task(), Random(start.seed, kDrawsPurpose, start.trial))
                               : start.draws;
  Mesh mesh = scene.BuildMesh(body, draws_);
  if (start.nudge != 0) {
    Random random(start.seed, kNudgePurpose, start.trial);
    for (int i = mesh.robot().points.begin; i < mesh.robot().points.end; ++i) {
      mesh.start[i] += start.nudge * Vector{2 * random.Uniform() - 1, 2 * random.Uniform() - 1};
    }
  }
  simulator_.Reset(std::move(mesh));
  referee_.Reset(scene.task(), scene.rulebook(), simulator_, draws_);
  outcome_ = {};
  travel_ = {};
}

void Episode::Observe(std::span<double> observation) const {
  const StandardFloatMode mode;
  referee_.Observe(observation);
}

double Episode::Step(std::span<const double> actions) {
  if (outcome_.over()) return 0;
  const StandardFloatMode mode;
  const StepResult result = simulator_.Step(actions);
  auto [reward, ending] = referee_.Judge(actions);
  if (result != StepResult::kSound && ending != &Ending::kNoNumber) {
    reward -= 3;
    ending = result == StepResult::kCollapsed ? &Ending::kCollapsed : &Ending::kDiverged;
  }
  if (++outcome_.steps == scene_->task().steps && has_step_limit_ && ending == nullptr)
    ending = &Ending::kStepLimit;
  if (ending != nullptr) outcome_.ending = *ending;
  outcome_.score += reward;
  travel_ += kStepSeconds * Mean(mesh().robot().points.of(state().velocities));
  outcome_.deepest_penetration = state().deepest_penetration;
  if (outcome_.deepest_penetration > kDeepPenetration)
    outcome_.score_after_deep_penetration += reward;
  return reward;
}

}  // namespace deme::gym
