#include "core/models/creatures/gym/scenery.h"

#include <algorithm>

namespace deme::gym {

Recording::Recording(const Mesh& mesh, int most_steps) : mesh_(mesh) {
  if (std::ranges::none_of(mesh.parts, [](const Part& part) { return part.moves && !part.scored; }))
    return;
  moving_ = MovingPoints(mesh);
  columns_.resize(mesh.start.size());
  for (size_t column = 0; column < moving_.size(); ++column) columns_[moving_[column]] = column;
  most_steps_ = std::min(most_steps, static_cast<int>(kMaxBytes / sizeof(Moment) / moving_.size()));
  moments_.reserve(most_steps_ * moving_.size());

  for (const Vector point : mesh.start) reaches_.push_back({point, point});
  const auto widen_reaches = [this](std::span<const Vector> positions) {
    for (const int i : moving_) reaches_[i].Add(Box{positions[i], positions[i]}.Widened(kLeeway));
    return true;
  };
  state_ = {mesh.start, mesh.start, std::vector<Vector>(mesh.start.size())};
  stepper_ = MakeStepper();
  stepper_->Reset(mesh, state_, std::vector<uint8_t>(mesh.start.size()), widen_reaches);
}

bool Recording::Extend() {
  if (!stepper_) return false;
  if (steps_ < most_steps_ && stepper_->Step({}, state_) == StepResult::kSound) {
    for (const int i : moving_) {
      moments_.push_back({state_.positions[i], state_.earlier_positions[i], state_.velocities[i]});
    }
    ++steps_;
    return true;
  }
  stepper_.reset();
  islands_ = FindIslands(mesh_, reaches_);
  for (const Island& island : islands_) {
    outlines_.push_back(island.OutlineBy([this](int point) { return reaches_[point]; }));
  }
  return false;
}

bool Recording::StartsAt(const State& state) const {
  const std::vector<Vector>& start = mesh_.start;
  const auto leading = [&](std::span<const Vector> all) { return all.first(start.size()); };
  return std::ranges::equal(leading(state.positions), start) &&
         std::ranges::equal(leading(state.earlier_positions), start) &&
         std::ranges::all_of(leading(state.velocities), [](Vector v) { return v == Vector(); });
}

void Recording::Replay(size_t island, int step, State& state) const {
  const Moment* const row = &moments_[step * moving_.size()];
  for (const int point : islands_[island].moving) {
    const Moment& moment = row[columns_[point]];
    state.positions[point] = moment.position;
    state.earlier_positions[point] = moment.earlier_position;
    state.velocities[point] = moment.velocity;
  }
}

void Scenery::CountStep() {
  constexpr int kStepsAtOnce = 4;
  if (steps_taken_.fetch_add(1, std::memory_order_relaxed) < steps_ || recording() != nullptr)
    return;
  const std::unique_lock lock(recorder_, std::try_to_lock);
  if (!lock) return;
  if (!recording_) recording_.emplace(mesh_, steps_);
  for (int i = 0; i < kStepsAtOnce; ++i) {
    if (!recording_->Extend()) return complete_.store(&*recording_, std::memory_order_release);
  }
}

}  // namespace deme::gym
