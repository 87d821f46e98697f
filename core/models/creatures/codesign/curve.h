#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace deme::codesign {

// What a climb goes by. Neither counts a fall that comes later against a body.
enum class Aim : uint64_t {
  // The highest that the score gets. A wait can make the episode end just then.
  kPeak,
  // The highest that it stays for longer than a jump, by which a slow climber beats a high jumper.
  kLevel,
};
inline constexpr size_t kAims = 2;

// An episode's score after each of its steps so far, of which there is at least one.
class Curve {
 public:
  void Add(double score) {
    constexpr size_t kLevelSteps = 50;
    Point point = {score, {score, score}};
    for (const Point& earlier : std::span(points_).last(std::min(steps(), kLevelSteps))) {
      point.bests[1] = std::min(point.bests[1], earlier.score);
    }
    for (size_t aim = 0; aim < kAims && !points_.empty(); ++aim) {
      point.bests[aim] = std::max(point.bests[aim], points_.back().bests[aim]);
    }
    points_.push_back(point);
  }
  // An episode that its task has ended keeps its last score for good.
  void Hold() { points_.back().bests[1] = std::max(best(Aim::kLevel), last()); }
  void CutTo(size_t steps) { points_.resize(steps); }

  size_t steps() const { return points_.size(); }
  double last() const { return points_.back().score; }
  double best(Aim aim) const { return BestBy(steps(), aim); }
  // Steps count from 0, and the curve stays level beyond its last.
  double ScoreAt(size_t step) const { return At(step).score; }
  double BestBy(size_t step, Aim aim) const { return At(step).bests[static_cast<size_t>(aim)]; }

 private:
  struct Point {
    double score = 0;
    // So far, by aim.
    std::array<double, kAims> bests{};
  };

  const Point& At(size_t step) const { return points_[std::min(step, steps() - 1)]; }

  std::vector<Point> points_;
};

}  // namespace deme::codesign
