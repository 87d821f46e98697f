#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace deme::codesign {

// What a climb goes by. None counts a fall that comes later against a body.
enum class Aim : uint64_t {
  // The highest that the score gets. A wait can make the episode end just then.
  kPeak,
  // The highest that it stays for longer than a jump, by which a slow climber beats a high jumper.
  kLevel,
  // The farthest that the task's load gets from its place, and then the peak. A score may say
  // nothing of a box that is only nudged, or that hits a wall higher up.
  kReach,
};
inline constexpr std::array kAims = {Aim::kPeak, Aim::kLevel, Aim::kReach};

// An episode's score after each of its steps so far, of which there is at least one.
class Curve {
 public:
  void Add(double score, double reach = 0) {
    constexpr double kTieBreak = 1e-6;
    Point point = {score, {score, std::min(score, Floor()), reach + kTieBreak * score}};
    for (size_t aim = 0; aim < kAims.size() && !points_.empty(); ++aim) {
      point.bests[aim] = std::max(point.bests[aim], points_.back().bests[aim]);
    }
    points_.push_back(point);
  }
  // An episode that its task has ended keeps its last score for good.
  void Hold() {
    points_.back().bests[1] = std::max(best(Aim::kLevel), last());
    is_held_ = true;
  }
  void CutTo(size_t steps) { points_.resize(steps); }

  size_t steps() const { return points_.size(); }
  double last() const { return points_.back().score; }
  double best(Aim aim) const { return BestBy(steps(), aim); }
  // The best, except that a level is worth nothing once the robot has slid down from it.
  double Worth(Aim aim) const { return aim == Aim::kLevel && !is_held_ ? Floor() : best(aim); }
  // Steps count from 0, and the curve stays level beyond its last.
  double ScoreAt(size_t step) const { return At(step).score; }
  double BestBy(size_t step, Aim aim) const { return At(step).bests[static_cast<size_t>(aim)]; }

 private:
  struct Point {
    double score = 0;
    // So far, by aim.
    std::array<double, kAims.size()> bests{};
  };

  // The lowest score of late, or infinity before the first.
  double Floor() const {
    constexpr size_t kLevelSteps = 50;
    double floor = HUGE_VAL;
    for (const Point& point : std::span(points_).last(std::min(steps(), kLevelSteps))) {
      floor = std::min(floor, point.score);
    }
    return floor;
  }

  const Point& At(size_t step) const { return points_[std::min(step, steps() - 1)]; }

  std::vector<Point> points_;
  bool is_held_ = false;
};

}  // namespace deme::codesign
