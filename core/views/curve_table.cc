#include "core/views/curve_table.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/model/registry.h"
#include "core/model/target_course.h"
#include "core/views/limits.h"

namespace deme::views {
namespace {

// Each gives up to three points.
constexpr int64_t kMostPartsOfCurve = kMaxCurveSteps / 3;

int64_t StepOfRow(const Json& row) { return row.front().get<int64_t>(); }

}  // namespace

CurveTable::CurveTable(const Design& design) : JsonTable(design) {
  // Searches, and models whose runs name their own series, give their fit apart from the summary.
  const v1::Experiment& experiment = design.experiment();
  if (experiment.has_optimize() || SubjectOf(experiment).series_names == nullptr) return;
  const v1::Target& target = experiment.target();
  const auto stride = static_cast<int>(RowsOf(target) / kMaxCurveSteps + 1);
  for (int row = 0; row < RowsOf(target); row += stride) {
    const double time = ModelTimeOf(target, row);
    observed_.insert({std::llround(std::floor(time)), std::llround(std::ceil(time))});
  }
}

int64_t CurveTable::most_steps() const { return observed_.empty() ? kMaxSearchedSteps : 0; }

void CurveTable::Keep(Json row) {
  const auto [place, is_new] = places_.try_emplace(SeriesOf(row), series_.size());
  Series& series = is_new ? series_.emplace_back() : series_[place->second];
  series.rows.push_back(std::move(row));
  if (series.rows.size() > 2 * (kMaxCurveSteps + observed_.size())) Thin(series);
}

void CurveTable::Thin(Series& series) const {
  const auto column = std::ranges::find(columns(), "mean") - columns().begin();
  const auto mean_of = [column](const Json& row) -> const Json& { return row[column]; };
  std::vector<Json> rows = std::exchange(series.rows, {});
  while (StepOfRow(rows.back()) / series.stride >= kMostPartsOfCurve) series.stride *= 2;
  for (auto first = rows.begin(); first != rows.end();) {
    const int64_t part = StepOfRow(*first) / series.stride;
    const auto end = std::find_if(
        first, rows.end(), [&](const Json& row) { return StepOfRow(row) / series.stride > part; });
    const auto [low, high] = std::ranges::minmax_element(first, end, std::less(), mean_of);
    for (auto row = first; row != end; ++row) {
      if (row == first || row == low || row == high || row + 1 == rows.end() ||
          observed_.contains(StepOfRow(*row))) {
        series.rows.push_back(std::move(*row));
      }
    }
    first = end;
  }
}

Json CurveTable::Finish() {
  std::vector<Json> rows;
  for (Series& series : series_) {
    if (series.stride > 1 || series.rows.size() > kMaxCurveSteps) Thin(series);
    std::ranges::move(series.rows, std::back_inserter(rows));
  }
  std::ranges::stable_sort(rows, {}, StepOfRow);
  return {{"columns", columns()}, {"rows", Rounded(std::move(rows))}};
}

}  // namespace deme::views
