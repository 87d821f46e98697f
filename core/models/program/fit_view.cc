#include "core/models/program/fit_view.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/models/program/series.h"
#include "core/stats/estimate.h"
#include "core/views/limits.h"
#include "core/views/table_sinks.h"

namespace deme::program {
namespace {

using views::Json;

// The times of the lowest and the highest value in each part of a course, so that no peak is lost.
std::vector<double> TimesOfExtremes(const Course& course) {
  const int64_t size = std::ssize(course.values);
  const int64_t stride = 2 * size / views::kMaxCurveSteps + 1;
  std::vector<double> times = {course.times.front(), course.times.back()};
  const auto begin = course.values.begin();
  for (int64_t first = 0; first < size; first += stride) {
    const auto [low, high] =
        std::minmax_element(begin + first, begin + std::min(first + stride, size));
    times.insert(times.end(), {course.times[low - begin], course.times[high - begin]});
  }
  return times;
}

// One series, at the target's times and at those that shape its first run.
class MeanCurve {
 public:
  void Add(const v1::Target& target, const Course& course) {
    if (course.times.empty()) return;
    if (points_.empty()) {
      for (const double time : TimesOfExtremes(course)) points_[time];
      const auto stride = static_cast<int>(RowsOf(target) / views::kMaxCurveSteps + 1);
      for (int row = 0; row < RowsOf(target); row += stride) points_[ModelTimeOf(target, row)];
    }
    for (auto& [time, moments] : points_) moments.Add(course.At(time));
  }

  Json Table() const {
    std::vector<Json> rows;
    for (const auto& [time, moments] : points_) {
      const stats::Estimate mean = moments.Mean();
      rows.push_back({time, mean.mean, mean.interval.low, mean.interval.high, mean.n});
    }
    return {{"columns", {"time", "mean", "ci_low", "ci_high", "n"}},
            {"rows", views::Rounded(std::move(rows))}};
  }

 private:
  std::map<double, stats::Moments> points_;
};

class FitReader final : public results::Reader {
 public:
  absl::Status AddBlock(const results::Condition& condition,
                        const results::StoredBlock& block) override {
    const v1::Target& target = condition.settings.target();
    for (int run = 0; block.last && run < block.block.runs(); ++run) {
      for (const v1::Target::Series& series : target.series()) {
        curves[series.name()].Add(target,
                                  CourseIn(block.last->plain(), run, target, series.name()));
      }
    }
    return absl::OkStatus();
  }

  std::map<std::string, MeanCurve> curves;
};

class FitViews final : public views::JobViews {
 public:
  using JobViews::JobViews;

 private:
  absl::StatusOr<Json> ConditionView(int64_t condition, Readers readers) const override {
    FitReader fit;
    readers.push_back(&fit);
    DEME_ASSIGN_OR_RETURN(Json view, JobViews::ConditionView(condition, readers));
    for (const auto& [name, curve] : fit.curves) view["fit"][name] = curve.Table();
    return view;
  }
};

}  // namespace

std::unique_ptr<views::JobViews> ViewsWithFit(const Design& design, const StretchSource& source) {
  return std::make_unique<FitViews>(design, source);
}

}  // namespace deme::program
