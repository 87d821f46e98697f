#include "core/models/creatures/gym/referee.h"

#include <array>
#include <cmath>
#include <numbers>

namespace deme::gym {
namespace {

constexpr double kPi = std::numbers::pi;

// The change of an orientation, which may have passed through 0.
double Turn(double before, double now) {
  if (before < kPi / 3 && now > 5 * kPi / 3) return now - before - 2 * kPi;
  if (now < kPi / 3 && before > 5 * kPi / 3) return now - before + 2 * kPi;
  return now - before;
}

}  // namespace

std::string_view NameOf(Ending ending) {
  constexpr std::array kNames = {"",     "step limit", "goal",      "edge",
                                 "fell", "tipped",     "collapsed", "diverged"};
  return kNames[static_cast<int>(ending)];
}

void Referee::Reset(const Task& task, const Mesh& mesh, const State& state,
                    std::span<const int> draws) {
  task_ = &task;
  state_ = &state;
  robot_ = mesh.robot().points;
  robot_compass_.Reset(robot());
  load_ = {};
  for (const Part& part : mesh.parts) {
    if (part.scored && &part != &mesh.robot()) load_ = part.points;
  }
  if (load_.size() > 0) load_compass_.Reset(load());
  goals_.assign(draws.begin(), draws.end());
  goal_ = observed_goal_ = 0;
  reading_ = Read();
}

Referee::Reading Referee::Read() const {
  Reading reading{Mean(robot()), load_.size() > 0 ? Mean(load()) : Vector{}};
  const Aim aim = task_->aim;
  if (aim == Aim::kFlip || task_->tipping_degrees != 0) {
    reading.figure = robot_compass_.Orientation(robot());
  } else if (aim == Aim::kGrowArea || aim == Aim::kShrinkArea) {
    reading.figure = ConvexHullArea(robot());
  } else if (aim == Aim::kGrowWidth || aim == Aim::kGrowHeight) {
    const Box box = BoxAround(robot());
    reading.figure = aim == Aim::kGrowWidth ? box.high.x - box.low.x : box.high.y - box.low.y;
  }
  return reading;
}

double Referee::Progress(const Reading& before, const Reading& now) const {
  const Vector moved = now.robot - before.robot;
  const Vector load_moved = now.load - before.load;
  const auto closer = [](double from, double to, double aim) {
    return std::abs(from - aim) - std::abs(to - aim);
  };
  const auto closer_x = [&](double x) { return closer(before.robot.x, now.robot.x, x); };
  const auto closer_y = [&](double y) { return closer(before.robot.y, now.robot.y, y); };
  const double nearer_load = closer(before.robot.x - before.load.x, now.robot.x - now.load.x, 0);
  const auto drop = [&](double height) { return now.load.y < height ? 10 * load_moved.y : 0; };

  switch (task_->aim) {
    case Aim::kWalk:
      return moved.x;
    case Aim::kVisitGoals:
      return closer_x(goals_[goal_] * kVoxel);
    case Aim::kClimb:
      return moved.y;
    case Aim::kClimbAndWalk:
      return moved.y + 0.2 * moved.x;
    case Aim::kJump:
      return 10 * moved.y - 5 * std::abs(moved.x);
    case Aim::kFlip:
      return Turn(before.figure, now.figure);
    case Aim::kBalanceOnPost:
      return closer_x(1.7) + closer_y(0.5);
    case Aim::kBalanceBesidePost:
      return closer_x(1.75) + closer_y(0.6);
    case Aim::kGrowArea:
      return 10 * (now.figure - before.figure);
    case Aim::kShrinkArea:
      return 10 * (before.figure - now.figure);
    case Aim::kGrowWidth:
    case Aim::kGrowHeight:
      return now.figure - before.figure;
    case Aim::kCarry:
      return 0.5 * load_moved.x + 0.5 * moved.x + drop(0.3);
    case Aim::kCarryToTable:
      return closer_x(4) + drop(now.load.x > 2 ? 0.4 : 0.6);
    case Aim::kPush:
      return 0.75 * load_moved.x + 0.5 * moved.x + nearer_load + drop(0);
    case Aim::kThrow:
      return load_moved.x + (now.robot.x < 0 ? 0.25 : -0.25) * moved.x;
    case Aim::kCatch:
      return nearer_load + drop(0.5);
    case Aim::kLift:
      return 10 * load_moved.y + 10 * closer(before.load.x, now.load.x, 0.55) +
             (now.robot.y < 0.3 ? 20 * moved.y : 0);
    case Aim::kTopple:
      return nearer_load + std::abs(load_moved.x) + 3 * std::abs(load_moved.y) - 10 * load_moved.y;
    case Aim::kSlide:
      return nearer_load + load_moved.x;
  }
  return 0;
}

Referee::Ruling Referee::Judge() {
  const Reading before = reading_;
  const Reading& now = reading_ = Read();
  Ruling ruling{Progress(before, now)};
  const auto end = [&ruling](Ending ending, double bonus) {
    ruling = {ruling.reward + bonus, ending};
  };

  observed_goal_ = goal_;
  if (task_->aim == Aim::kVisitGoals) {
    if (std::abs(now.robot.x - goals_[goal_] * kVoxel) < 0.2) {
      if (++goal_ == goals_.size()) {
        end(Ending::kGoal, 1);
      } else {
        ruling.reward = Progress(before, now);
      }
    }
  }
  if (now.robot.x > task_->finish.x || now.robot.y > task_->finish.y)
    end(Ending::kGoal, task_->finish.bonus);
  if ((task_->aim == Aim::kTopple || task_->aim == Aim::kSlide) && now.load.x < 0.2)
    end(Ending::kGoal, 1);
  if (task_->aim == Aim::kFlip && now.robot.x < 0.1) end(Ending::kEdge, 0);
  if (task_->can_fall && now.robot.y < 0.4) end(Ending::kFell, -3);
  const double tipping = task_->tipping_degrees * kPi / 180;
  if (tipping != 0 && now.figure > tipping && now.figure < 2 * kPi - tipping)
    end(Ending::kTipped, -3);
  return ruling;
}

int Referee::SizeOf(Sense sense) const {
  switch (sense) {
    case Sense::kOrientation:
    case Sense::kLoadOrientation:
      return 1;
    case Sense::kVelocity:
    case Sense::kLoadOffset:
    case Sense::kLoadVelocity:
      return 2;
    case Sense::kGoal:
      return 3;
    case Sense::kFloor:
    case Sense::kCeiling:
      return 2 * task_->sight + 1;
    case Sense::kShape:
      return 2 * robot_.size();
  }
  return 0;
}

int Referee::observation_size() const {
  int size = 0;
  for (const char letter : task_->senses) size += SizeOf(static_cast<Sense>(letter));
  return size;
}

void Referee::Observe(std::span<double> observation) const {
  const Vector centre = reading_.robot;
  for (const char letter : task_->senses) {
    const auto sense = static_cast<Sense>(letter);
    const std::span<double> values = observation.first(SizeOf(sense));
    observation = observation.subspan(values.size());
    const auto put = [&values](Vector v, size_t index = 0) {
      values[index] = v.x;
      values[index + values.size() / 2] = v.y;
    };
    switch (sense) {
      case Sense::kVelocity:
        put(Mean(robot_.of(state_->velocities)));
        break;
      case Sense::kShape:
        for (int i = 0; i < robot_.size(); ++i) put(robot()[i] - centre, i);
        break;
      case Sense::kOrientation:
        values[0] = robot_compass_.Orientation(robot());
        break;
      case Sense::kFloor:
      case Sense::kCeiling:
        Look(robot(), Range{0, robot_.begin}.of(state_->positions), sense == Sense::kFloor ? -1 : 1,
             values);
        break;
      case Sense::kLoadOffset:
        put(reading_.load - centre);
        break;
      case Sense::kLoadVelocity:
        put(Mean(load_.of(state_->velocities)));
        break;
      case Sense::kLoadOrientation:
        values[0] = load_compass_.Orientation(load());
        break;
      case Sense::kGoal:
        values[0] = static_cast<double>(observed_goal_);
        values[1] = goals_[observed_goal_] * kVoxel;
        values[2] = values[1] - centre.x;
        break;
    }
  }
}

}  // namespace deme::gym
