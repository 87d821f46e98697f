#include "core/models/program/series.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "absl/strings/str_join.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/dates.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/target_cells.h"
#include "core/experiment/target_layout.h"

namespace deme::program {
namespace {

// Of a run's span. Times that are summed up, or are of single precision, miss their end by less.
constexpr double kSlack = 1e-7;

// The series of one run that have values.
struct RunSeries {
  std::vector<std::string> names;
  std::vector<std::span<const double>> values;

  void Add(const std::string& name, std::span<const double> numbers) {
    if (numbers.empty()) return;
    names.push_back(name);
    values.push_back(numbers);
  }
};

// Whether it could hold the model's times, whatever its name.
bool IsSpare(const v1::Target& target, const RunSeries& run, int series) {
  // `T` is more often a temperature.
  if (run.names[series] == "T" && target.time_heading() != "T") return false;
  return std::ranges::none_of(target.series(), [&](const v1::Target::Series& observed) {
    return FindSeries(target, observed.name(), run.names) == series;
  });
}

// Those that are named like times, rise, and are not just the steps.
std::vector<int> OtherClocks(const v1::Target& target, const RunSeries& run) {
  std::vector<int> clocks;
  for (int i = 0; i < std::ssize(run.names); ++i) {
    if (input::TimeWordOf(run.names[i]).empty() || !IsSpare(target, run, i)) continue;
    const std::span<const double> values = run.values[i];
    double step = 0;
    const bool are_steps = std::ranges::all_of(values, [&](double time) { return time == step++; });
    if (!are_steps && std::ranges::is_sorted(values) && values.front() < values.back())
      clocks.push_back(i);
  }
  return clocks;
}

bool LacksUnit(const std::string& name) {
  const std::string plain = input::PlainName(name);
  return plain.empty() || plain == "t" || plain == kTimeSeries;
}

// Of the series of times, or -1 if the model's times are its steps.
absl::StatusOr<int> FindTimes(const v1::Target& target, const RunSeries& run) {
  if (!HasTimes(target)) return -1;
  if (const int times = FindSeries(target, kTimeSeries, run.names); times >= 0) return times;
  const std::string heading = input::PlainName(target.time_heading());
  const std::string bare = BareName(heading);
  const std::string other_number =
      bare.ends_with('s') ? bare.substr(0, bare.size() - 1) : bare + "s";
  for (const std::string& name : {heading, other_number, bare == kTimeSeries ? "t" : heading}) {
    const int times = heading.empty() ? -1 : FindSeries(target, name, run.names);
    if (times >= 0 && IsSpare(target, run, times)) return times;
  }

  const std::string unit = target.has_dates() ? "day" : input::TimeWordOf(heading);
  const std::vector<int> clocks = OtherClocks(target, run);
  if (clocks.empty() || unit == "step") return -1;
  const std::string& first = run.names[clocks.front()];
  const bool suits = LacksUnit(first) ||
                     (unit != kTimeSeries && input::TimeWordOf(first) == unit) ||
                     (!target.has_dates() && LacksUnit(heading));
  if (clocks.size() == 1 && suits) return clocks.front();
  const auto quote = [&](std::string* text, int i) { *text += input::Quote(run.names[i]); };
  return Refusal("target: its times are ",
                 target.has_dates() ? "dates" : "headed " + input::Quote(target.time_heading()),
                 ", but the model has ", absl::StrJoin(clocks, " and ", quote),
                 "; give a series `time` in ", target.has_dates() ? "days" : "the data's unit");
}

absl::Status CheckTimes(const std::string& name, std::span<const double> times) {
  for (size_t i = 0; i < times.size(); ++i) {
    if (std::isnan(times[i])) return Refusal("the series `", name, "` has a gap at step ", i);
    if (i == 0 || times[i] >= times[i - 1]) continue;
    return Refusal("the series `", name, "` falls from ", NumberText(times[i - 1]), " to ",
                   NumberText(times[i]), "; give the model's times in order, or rename it");
  }
  return absl::OkStatus();
}

absl::StatusOr<Course> CourseOf(const v1::Target& target, const RunSeries& run, int series) {
  Course course{.values = {run.values[series].begin(), run.values[series].end()}};
  DEME_ASSIGN_OR_RETURN(const int times, FindTimes(target, run));
  if (times < 0) {
    course.times.resize(course.values.size());
    std::iota(course.times.begin(), course.times.end(), 0.0);
  } else {
    DEME_RETURN_IF_ERROR(CheckTimes(run.names[times], run.values[times]));
    course.times.assign(run.values[times].begin(), run.values[times].end());
  }
  if (course.times.size() != course.values.size()) {
    return Refusal("the series `", run.names[series], "` has ", course.values.size(),
                   " values, but `", run.names[times], "` has ", course.times.size(),
                   "; give one for each time");
  }
  if (HasTimes(target)) course.slack = kSlack * (course.times.back() - course.times.front());
  return course;
}

absl::Status CheckSuits(const v1::Target& target, const RunSeries& run) {
  for (const v1::Target::Series& observed : target.series()) {
    const int series = FindSeries(target, observed.name(), run.names);
    if (series < 0) return NoSuchSeries(observed, run.names);
    DEME_ASSIGN_OR_RETURN(const Course course, CourseOf(target, run, series));
    DEME_RETURN_IF_ERROR(CheckCovered(target, observed, course));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SuitToTarget(const v1::Target& target, Answer& answer) {
  if (!HasTimes(target)) return absl::OkStatus();
  RunSeries run;
  for (const auto& [name, values] : answer.series) run.Add(name, values);
  if (const int times = FindTimes(target, run).value_or(-1);
      times >= 0 && answer.first_date && target.has_dates()) {
    const double date =
        input::OnClockOf(input::ZoneOfTarget(target), *answer.first_date, answer.zone);
    const double first = (date - target.start()) / kMillisecondsInDay;
    for (double& time : answer.series[run.names[times]]) time += first;
  }
  const absl::Status suits = CheckSuits(target, run);
  return suits.ok() ? suits : absl::OutOfRangeError(suits.message());
}

Course CourseIn(const v1::PlainRecord& record, int64_t run, const v1::Target& target,
                const std::string& name) {
  RunSeries own;
  for (int i = 0; i < record.series_names_size(); ++i) {
    const auto& values = record.runs(static_cast<int>(run)).series(i).values();
    own.Add(record.series_names(i), {values.data(), static_cast<size_t>(values.size())});
  }
  const int series = FindSeries(target, name, own.names);
  return series < 0 ? Course() : CourseOf(target, own, series).value_or(Course());
}

Course SeriesCourse(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run,
                    const std::string& name) {
  return CourseIn(stretch.plain(), run, task.model().target(), name);
}

}  // namespace deme::program
