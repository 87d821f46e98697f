#include "core/models/creatures/gym/referee.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/models/creatures/gym/laws.h"

namespace deme::gym {
namespace {

using formula::Program;
using formula::Slot;
using Gauge = Rulebook::Gauge;

// How close the robot's centre must come to a goal.
constexpr double kGoalReach = 0.2;

double EffortOf(std::span<const double> actions) {
  double sum = 0;
  for (const double action : actions) sum += std::abs(Clamped(action) - 1);
  // An action that is no number makes the step diverge, which is not the formulas' fault.
  return std::isnan(sum) ? 0 : sum / static_cast<double>(actions.size());
}

}  // namespace

void Referee::Reset(const Task& task, const Rulebook& book, const Simulator& simulator,
                    std::span<const int> draws) {
  task_ = &task;
  book_ = &book;
  simulator_ = &simulator;
  compasses_.resize(simulator.mesh().parts.size());
  for (const auto& [kind, part, slot] : book.gauges) {
    if (kind == Gauge::Kind::kOrientation) compasses_[part].Reset(PositionsOf(part));
  }
  for (const auto& [kind, part, slot] : book.sensors) {
    if (kind == Sense::Kind::kOrientation) compasses_[part].Reset(PositionsOf(part));
  }
  goals_.clear();
  if (task.chance == Chance::kGoals) goals_.assign(draws.begin(), draws.end());
  memory_ = {book.program.first_values()};
  Compute();
}

std::span<const Vector> Referee::PositionsOf(int part) const {
  return simulator_->mesh().parts[part].points.of(simulator_->state().positions);
}

Vector Referee::VelocityOf(int part) const {
  return Mean(simulator_->mesh().parts[part].points.of(simulator_->state().velocities));
}

// The last goal stays once it has been reached.
double Referee::GoalX(int goal) const {
  return goals_[std::min<size_t>(goal, goals_.size() - 1)] * kVoxel;
}

void Referee::Read(const Gauge& gauge) {
  const std::span<const Vector> points = PositionsOf(gauge.part);
  Vector reading;
  switch (gauge.kind) {
    case Gauge::Kind::kCentre:
      reading = Mean(points);
      break;
    case Gauge::Kind::kVelocity:
      reading = VelocityOf(gauge.part);
      break;
    case Gauge::Kind::kExtent: {
      const Box box = BoxAround(points);
      reading = box.high - box.low;
      break;
    }
    case Gauge::Kind::kOrientation:
      reading.x = compasses_[gauge.part].Orientation(points);
      break;
    case Gauge::Kind::kArea:
      reading.x = ConvexHullArea(points);
      break;
  }
  memory_.values[gauge.slot] = reading.x;
  memory_.values[gauge.slot + 1] = reading.y;
}

void Referee::Compute() {
  for (const Gauge& gauge : book_->gauges) Read(gauge);
  if (!goals_.empty()) {
    memory_.values[book_->goal_x] = GoalX(memory_.goal);
    memory_.values[book_->goals_left] = static_cast<double>(goals_.size() - memory_.goal);
  }
  book_->program.Run(memory_.values);
  for (const auto& [kind, part, slot] : book_->sensors) {
    if (kind == Sense::Kind::kFormula) Needed(slot);
  }
}

double Referee::Needed(Slot slot) {
  const double value = memory_.values[slot];
  if (!std::isnan(value)) return value;
  if (memory_.no_number == 0) memory_.no_number = value;
  return 0;
}

Referee::Ruling Referee::Judge(std::span<const double> actions) {
  ++memory_.values[Program::kStep];
  if (book_->effort) memory_.values[*book_->effort] = EffortOf(actions);
  if (memory_.goal < std::ssize(goals_)) {
    memory_.observed_goal = memory_.goal;
    if (std::abs(Mean(PositionsOf(robot())).x - GoalX(memory_.goal)) < kGoalReach) ++memory_.goal;
  }
  Compute();

  // Adding 0 turns a reward of -0 into 0.
  Ruling ruling{Needed(book_->reward) + 0.0};
  for (const auto& [ending, when, bonus] : book_->ends) {
    if (Needed(when) != 0) ruling = {ruling.reward + Needed(bonus), &ending};
  }
  return memory_.no_number == 0 ? ruling : Ruling{0, &Ending::kNoNumber};
}

int Referee::observation_size() const {
  int size = 0;
  for (const Sense& sense : task_->senses) {
    size += task_->SizeOf(sense, simulator_->mesh().robot().points.size());
  }
  return size;
}

void Referee::Observe(std::span<double> observation) const {
  using enum Sense::Kind;
  const std::span<const Vector> points = PositionsOf(robot());
  const Vector centre = Mean(points);
  for (size_t i = 0; i < book_->sensors.size(); ++i) {
    const auto& [kind, part, slot] = book_->sensors[i];
    const std::span<double> values =
        observation.first(task_->SizeOf(task_->senses[i], static_cast<int>(points.size())));
    observation = observation.subspan(values.size());
    const auto put = [&values](Vector v, size_t index = 0) {
      values[index] = v.x;
      values[index + values.size() / 2] = v.y;
    };
    switch (kind) {
      case kVelocity:
        put(VelocityOf(part));
        break;
      case kShape:
        for (size_t point = 0; point < points.size(); ++point) put(points[point] - centre, point);
        break;
      case kOrientation:
        values[0] = compasses_[part].Orientation(PositionsOf(part));
        break;
      case kFloor:
      case kCeiling:
        Look(points, {simulator_->state().positions.data(), points.data()}, kind == kFloor ? -1 : 1,
             values);
        break;
      case kOffset:
        put(Mean(PositionsOf(part)) - centre);
        break;
      case kGoal:
        values[0] = memory_.observed_goal;
        values[1] = GoalX(memory_.observed_goal);
        values[2] = values[1] - centre.x;
        break;
      case kFormula:
        values[0] = std::isnan(memory_.values[slot]) ? 0 : memory_.values[slot];
        break;
    }
  }
}

std::vector<double> Referee::Measures() const {
  std::vector<double> measures;
  for (const Slot slot : book_->measures) {
    const double value = memory_.values[slot];
    measures.push_back(std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value);
  }
  return measures;
}

std::string Referee::Fault() const {
  if (memory_.no_number != 0) return book_->program.Explain(memory_.no_number);
  for (const Slot slot : book_->measures) {
    if (std::isnan(memory_.values[slot])) return book_->program.Explain(memory_.values[slot]);
  }
  return "";
}

bool Referee::Restore(Memory memory) {
  const auto is_value = [](double value) { return formula::IsNumber(value) || std::isnan(value); };
  if (memory.values.size() != memory_.values.size() ||
      !std::ranges::all_of(memory.values, is_value) || memory.observed_goal < 0 ||
      memory.observed_goal > memory.goal || memory.goal > std::ssize(goals_)) {
    return false;
  }
  memory_ = std::move(memory);
  return true;
}

}  // namespace deme::gym
