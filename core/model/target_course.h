#pragma once

// How a run's series are laid beside a target's observations.

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/task.pb.h"

namespace deme {

inline constexpr double kMillisecondsInDay = 86'400'000;

// What a stretch has of one series of one run.
struct Course {
  // The model's own, or else its steps. They never fall.
  std::vector<double> times;
  // One for each time; NaN where it is missing.
  std::vector<double> values;
  // How far beyond its ends it still counts, where rounding may have moved them.
  double slack = 0;

  bool Covers(double time) const;
  // On the line between its neighbours; NaN unless it is covered. Where a time repeats, as at a
  // jump, its last value counts.
  double At(double time) const;
};

// False for a target of `steps`, and for none.
inline bool HasTimes(const v1::Target& target) { return !target.times().empty(); }
inline int RowsOf(const v1::Target& target) {
  return HasTimes(target) ? target.times_size() : target.steps_size();
}
// When a row was observed, in the model's time.
double ModelTimeOf(const v1::Target& target, int row);
// One of the data's times: a number, or a date as in ISO 8601.
std::string DataTimeText(const v1::Target& target, double time);

// In lower case, with `_` for each space, hyphen and dot, and without a unit in brackets.
std::string BareName(const std::string& heading);

// The place among a model's `names` of the series that a target calls `name`, or -1.
int FindSeries(const v1::Target& target, const std::string& name,
               const std::vector<std::string>& names);

// These give the key at fault, the cause and the remedy.
absl::Status NoSuchSeries(const v1::Target::Series& series, const std::vector<std::string>& names);
absl::Status CheckCovered(const v1::Target& target, const v1::Target::Series& series,
                          const Course& course);

// Follows one run from stretch to stretch.
class TargetTracker {
 public:
  // The latest of a series, from which the next stretch's first is interpolated.
  struct Point {
    double time;
    double value;
  };

  explicit TargetTracker(const v1::Target& target);

  // The run's value for each of the target's, by row and then by series. It is NaN if the run has
  // none, or if another stretch gives it.
  std::vector<double> Follow(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run);

  // All its state: one for each series.
  std::vector<Point>& latest() { return latest_; }

 private:
  std::vector<Point> latest_;
};

}  // namespace deme
