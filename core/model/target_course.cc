#include "core/model/target_course.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/model/registry.h"
#include "core/stats/estimate.h"

namespace deme {
namespace {

// As a target's names are.
std::string Underscored(std::string name) {
  for (char& letter : name) {
    letter = letter == ' ' || letter == '-' ? '_' : absl::ascii_tolower(letter);
  }
  return name;
}

}  // namespace

bool Course::Covers(double time) const {
  return !times.empty() && time >= times.front() - slack && time <= times.back() + slack;
}

double Course::At(double time) const {
  if (!Covers(time)) return stats::kMissing;
  time = std::clamp(time, times.front(), times.back());
  const auto before = std::ranges::upper_bound(times, time) - times.begin() - 1;
  if (times[before] == time) return values[before];
  const double along = (time - times[before]) / (times[before + 1] - times[before]);
  return values[before] + along * (values[before + 1] - values[before]);
}

double ModelTimeOf(const v1::Target& target, int row) {
  if (!HasTimes(target)) return target.steps(row);
  return (target.times(row) - target.start()) / (target.has_dates() ? kMillisecondsInDay : 1);
}

std::string DataTimeText(const v1::Target& target, double time) {
  if (!target.has_dates()) return NumberText(time);
  const char* format =
      std::fmod(time, kMillisecondsInDay) == 0 ? "%Y-%m-%d" : "%Y-%m-%dT%H:%M:%E*S";
  return absl::FormatTime(format, absl::FromUnixMillis(std::llround(time)), absl::UTCTimeZone());
}

std::string BareName(const std::string& heading) {
  std::string name = Underscored(heading.substr(0, heading.find_first_of("([", 1)));
  std::ranges::replace(name, '.', '_');
  name.erase(name.find_last_not_of('_') + 1);
  return name;
}

int FindSeries(const v1::Target& target, const std::string& name,
               const std::vector<std::string>& names) {
  auto found = std::ranges::find(names, name, Underscored);
  if (found == names.end() && HasTimes(target)) {
    // Units that differ, or a name that is left with two series, are no match.
    const auto matches = [&](const std::string& other) {
      const auto has_unit = [](const std::string& text) {
        return text.find_first_of("([") != text.npos;
      };
      return BareName(other) == BareName(name) && !(has_unit(other) && has_unit(name));
    };
    if (std::ranges::count_if(names, matches) == 1) found = std::ranges::find_if(names, matches);
  }
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

absl::Status NoSuchSeries(const v1::Target::Series& series, const std::vector<std::string>& names) {
  const std::string known =
      names.empty() ? "the model gives none" : "the model has " + absl::StrJoin(names, ", ");
  if (series.has_column()) {
    return Refusal("target_columns: there is no series `", series.name(), "`; ", known);
  }
  return Refusal("target: the column `", series.name(), "` matches no series; ", known,
                 ". Name the columns to compare, as in `target_columns: {SERIES: COLUMN}`");
}

absl::Status CheckCovered(const v1::Target& target, const v1::Target::Series& series,
                          const Course& course) {
  for (int row = 0; row < RowsOf(target); ++row) {
    const double time = ModelTimeOf(target, row);
    if (std::isnan(series.values(row)) || course.Covers(time)) continue;
    const std::string own = HasTimes(target) ? DataTimeText(target, target.times(row)) : "";
    const bool is_shifted = target.has_dates() || target.start() != 0;
    return Refusal(
        "target: `", series.name(), "` is observed at ",
        is_shifted ? own + ", which is the model's time " : "time ", NumberText(time),
        ", but the model's times go from ", NumberText(course.times.front()), " to ",
        NumberText(course.times.back()),
        ". Set `target_start` to the data's time at which the model's is 0, make the runs cover "
        "the data, or take those rows out");
  }
  return absl::OkStatus();
}

TargetTracker::TargetTracker(const v1::Target& target)
    : latest_(target.series_size(), {stats::kMissing, stats::kMissing}) {}

std::vector<double> TargetTracker::Follow(const v1::BlockTask& task, const v1::Stretch& stretch,
                                          int64_t run) {
  const v1::Target& target = task.model().target();
  const size_t width = latest_.size();
  std::vector<double> values(width * RowsOf(target), stats::kMissing);
  for (size_t i = 0; i < width; ++i) {
    const std::string& name = target.series(static_cast<int>(i)).name();
    Course course = SubjectOf(task.model()).series_course(task, stretch, run, name);
    if (course.times.empty()) continue;
    const Point before = std::exchange(latest_[i], {course.times.back(), course.values.back()});
    if (!std::isnan(before.time)) {
      course.times.insert(course.times.begin(), before.time);
      course.values.insert(course.values.begin(), before.value);
    }
    for (int row = 0; row < RowsOf(target); ++row) {
      const double time = ModelTimeOf(target, row);
      if (time != before.time) values[row * width + i] = course.At(time);
    }
  }
  return values;
}

}  // namespace deme
