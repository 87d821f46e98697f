#include "core/models/creatures/gym/scenery.h"

#include <algorithm>
#include <memory>

#include "core/models/creatures/gym/stepper.h"

namespace deme::gym {

Recording::Recording(const Mesh& mesh, int most_steps)
    : start_(mesh.start), parts_(mesh.parts.size()) {
  if (std::ranges::none_of(mesh.parts, [](const Part& part) { return part.moves && !part.scored; }))
    return;
  const std::vector<int> moving = MovingPoints(mesh);
  row_size_ = moving.size();
  columns_.resize(start_.size());
  for (size_t column = 0; column < row_size_; ++column) columns_[moving[column]] = column;
  most_steps = std::min(most_steps, static_cast<int>(kMaxBytes / sizeof(Moment) / row_size_));
  moments_.reserve(most_steps * row_size_);

  std::vector<Box> reaches;
  for (const Vector point : start_) reaches.push_back({point, point});
  const auto widen_reaches = [&](std::span<const Vector> positions) {
    for (const int i : moving) reaches[i].Add(Box{positions[i], positions[i]}.Widened(kLeeway));
    return true;
  };
  State state{start_, start_, std::vector<Vector>(start_.size())};
  const std::unique_ptr<Stepper> stepper = MakeStepper();
  stepper->Reset(mesh, state, std::vector<uint8_t>(start_.size()), widen_reaches);
  for (; steps_ < most_steps && stepper->Step({}, state) == StepResult::kSound; ++steps_) {
    for (const int i : moving) {
      moments_.push_back({state.positions[i], state.earlier_positions[i], state.velocities[i]});
    }
  }

  islands_ = FindIslands(mesh, reaches);
  for (const Island& island : islands_) {
    outlines_.push_back(island.OutlineBy([&reaches](int point) { return reaches[point]; }));
  }
}

bool Recording::StartsAt(const State& state) const {
  const auto leading = [this](std::span<const Vector> all) { return all.first(start_.size()); };
  return std::ranges::equal(leading(state.positions), start_) &&
         std::ranges::equal(leading(state.earlier_positions), start_) &&
         std::ranges::all_of(leading(state.velocities), [](Vector v) { return v == Vector(); });
}

void Recording::Replay(size_t island, int step, State& state) const {
  const Moment* const row = &moments_[step * row_size_];
  for (const int point : islands_[island].moving) {
    const Moment& moment = row[columns_[point]];
    state.positions[point] = moment.position;
    state.earlier_positions[point] = moment.earlier_position;
    state.velocities[point] = moment.velocity;
  }
}

const Recording* Scenery::recording() {
  if (steps_taken_.load(std::memory_order_relaxed) < steps_) return nullptr;
  std::call_once(once_, [this] { recording_.emplace(mesh_, steps_); });
  return &*recording_;
}

}  // namespace deme::gym
