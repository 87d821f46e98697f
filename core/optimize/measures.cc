#include "core/optimize/measures.h"

#include <cmath>
#include <string>
#include <utility>

#include "core/optimize/study.h"
#include "core/stats/estimate.h"

namespace deme::optimize {
namespace {

// `value` takes a stretch, which has one run.
Measure OfSearch(std::string name, const auto& value,
                 Measure::Kind kind = Measure::Kind::kFinalValue) {
  return {std::move(name), kind, [value](const v1::Stretch& stretch, int64_t /*run*/) {
            return static_cast<double>(value(stretch));
          }};
}

Measure OfBest(std::string name, int column) {
  return OfSearch(std::move(name), [column](const v1::Stretch& stretch) {
    return stretch.search().best().empty() ? stats::kMissing : stretch.search().best(column);
  });
}

Measure OfFront(const Goal& goal, int column, int row_size) {
  return OfSearch("best_of_" + goal.measure, [=](const v1::Stretch& stretch) {
    double best = stats::kMissing;
    for (int i = column; i < stretch.search().best_size(); i += row_size) {
      best = std::fmax(best, goal.Flipped(stretch.search().best(i)));
    }
    return goal.Flipped(best);
  });
}

}  // namespace

std::vector<Measure> SearchMeasures(const v1::Optimize& settings) {
  const Study study(settings);
  const auto dimensions = static_cast<int>(study.dimensions());
  const int row_size = study.row_size();
  std::vector<Measure> measures = {OfBest("best_value", dimensions)};
  for (int i = 1; i < std::ssize(study.goals()); ++i) {
    measures.push_back(OfFront(study.goals()[i], dimensions + i, row_size));
  }
  if (study.goals().size() > 1) {
    measures.push_back(OfSearch("front_size", [row_size](const v1::Stretch& stretch) {
      return stretch.search().best_size() / row_size;
    }));
  }
  const auto evaluations = [population = study.search().population](const v1::Stretch& stretch) {
    return stretch.end_step() * population;
  };
  const auto failed = [](const v1::Stretch& stretch) { return stretch.search().failed_so_far(); };
  measures.push_back(OfSearch("evaluations", evaluations, Measure::Kind::kAggregate));
  measures.push_back(OfSearch("failed_candidates", failed, Measure::Kind::kAggregate));
  int column = 0;
  for (std::string& name : study.DimensionNames())
    measures.push_back(OfBest(std::move(name), column++));
  return measures;
}

}  // namespace deme::optimize
