#include "core/models/creatures/ppo/wiring.h"

#include <numbers>
#include <optional>
#include <utility>

#include "core/math/elementary.h"
#include "core/models/creatures/gym/laws.h"

namespace deme::ppo {

Layout Layout::Of(const gym::Task& task, int width, int height, int hidden_units) {
  Layout layout = {.width = static_cast<size_t>(width),
                   .height = static_cast<size_t>(height),
                   .hidden_units = static_cast<size_t>(hidden_units)};
  for (const gym::Sense& sense : task.senses) layout.senses += task.SizeOf(sense, 0);
  return layout;
}

Wiring::Wiring(const Layout& layout, const gym::Task& task, const gym::Mesh& mesh,
               bool extra_inputs, Routine routine)
    : extra_inputs_(extra_inputs), routine_(std::move(routine)) {
  std::optional<size_t> shape;
  size_t index = 0;
  for (const gym::Sense& sense : task.senses) {
    const size_t end = index + task.SizeOf(sense, mesh.robot().points.size());
    if (sense.kind == gym::Sense::Kind::kShape) shape = std::exchange(index, end);
    if (sense == gym::Sense{gym::Sense::Kind::kVelocity}) knows_travel_ = true;
    const bool is_angle = sense.kind == gym::Sense::Kind::kOrientation;
    for (; index < end; ++index) {
      inputs_.push_back(inputs_.size());
      sources_.push_back({.index = index, .wraps = extra_inputs && is_angle});
    }
  }
  observation_.resize(index);
  if (shape) AddShape(layout, mesh, *shape);

  for (const gym::Cell& cell : mesh.robot().cells.of(mesh.cells)) {
    if (IsMuscle(cell.material)) outputs_.push_back(cell.row * layout.width + cell.column);
  }
  if (extra_inputs) {
    const size_t first_action = layout.inputs() - layout.extra_inputs();
    for (const size_t cell : outputs_) inputs_.push_back(first_action + cell);
    const size_t end = layout.inputs() - (knows_travel_ ? 0 : Layout::kTravelInputs);
    for (size_t i = first_action + layout.cells(); i < end; ++i) inputs_.push_back(i);
  }
  values_.resize(inputs_.size());
}

void Wiring::AddShape(const Layout& layout, const gym::Mesh& mesh, size_t first_index) {
  const gym::Range points = mesh.robot().points;
  std::vector<gym::Vector> at_rest(points.size());
  // Where two cells meet only at a corner, the later one's point stands for it.
  std::vector<std::optional<size_t>> point_at(layout.corners());
  for (const gym::Cell& cell : mesh.robot().cells.of(mesh.cells)) {
    for (int corner = 0; corner < 4; ++corner) {
      const int row = cell.row + corner / 2;
      const int column = cell.column + (corner == 1 || corner == 2 ? 1 : 0);
      const size_t point = cell.corners[corner] - points.begin;
      at_rest[point] = {column * gym::kVoxel, -row * gym::kVoxel};
      point_at[row * (layout.width + 1) + column] = point;
    }
  }
  const gym::Vector centre = Mean(at_rest);
  for (size_t corner = 0; corner < point_at.size(); ++corner) {
    if (!point_at[corner]) continue;
    const size_t point = *point_at[corner];
    inputs_.push_back(layout.senses + 2 * corner);
    inputs_.push_back(layout.senses + 2 * corner + 1);
    sources_.push_back({first_index + point, at_rest[point].x - centre.x});
    sources_.push_back({first_index + points.size() + point, at_rest[point].y - centre.y});
  }
}

std::span<double> Wiring::Read(const gym::Episode& episode, std::span<const double> last_actions) {
  episode.Observe(observation_);
  auto value = values_.begin();
  for (const auto& [index, at_rest, wraps] : sources_) {
    const double seen = observation_[index];
    *value++ = wraps && seen > std::numbers::pi ? seen - 2 * std::numbers::pi : seen - at_rest;
  }
  if (!extra_inputs_) return values_;
  value = std::ranges::copy(last_actions, value).out;
  const int step = episode.outcome().steps - routine_.wait;
  const double turns = static_cast<double>(step % Layout::kSecondPeriod) / Layout::kSecondPeriod;
  for (const auto [sine, cosine] : {routine_.ActAt(step).ClockAt(step), SineCosineOfTurns(turns)}) {
    *value++ = sine;
    *value++ = cosine;
  }
  *value++ = step;
  if (knows_travel_) {
    *value++ = episode.travel().x;
    *value = episode.travel().y;
  }
  return values_;
}

void Wiring::Drive(const gym::Episode& episode, std::span<const float> outputs,
                   std::span<double> actions) const {
  const int step = episode.outcome().steps - routine_.wait;
  const Routine::Act& act = routine_.ActAt(step);
  const SineCosine clock = act.ClockAt(step);
  for (size_t muscle = 0; muscle < outputs_.size(); ++muscle) {
    const size_t cell = outputs_[muscle];
    actions[muscle] = gym::Clamped(kRestingAction + act.Drive(cell, clock) + outputs[cell]);
  }
}

}  // namespace deme::ppo
