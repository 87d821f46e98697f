#include "core/models/creatures/gym/simulator.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/models/creatures/gym/laws.h"

namespace deme::gym {

void Simulator::Reset(Mesh mesh) {
  mesh_ = std::move(mesh);
  Restore({mesh_.start, mesh_.start, std::vector<Vector>(mesh_.start.size())});
}

StepResult Simulator::Step(std::span<const double> actions) {
  clamped_.resize(actions.size());
  std::ranges::transform(actions, clamped_.begin(), Clamped);
  const StepResult result = physics_->Step(clamped_, state_);
  if (result != StepResult::kSound) physics_->Reset(mesh_, state_);
  return result;
}

void Simulator::Restore(const State& state) {
  state_ = state;
  physics_->Reset(mesh_, state_);
}

}  // namespace deme::gym
