#include "core/optimize/measures.h"

#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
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

Measure OfChoice(std::string name, int column, int choice) {
  const auto is_chosen = [=](const v1::Stretch& stretch) {
    if (stretch.search().best().empty()) return stats::kMissing;
    return stretch.search().best(column) == choice ? 1.0 : 0.0;
  };
  return OfSearch(std::move(name), is_chosen, Measure::Kind::kChance);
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

std::vector<Measure> ProgressMeasures(const Study& study) {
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
  return measures;
}

std::vector<Measure> SearchMeasures(const v1::Optimize& settings) {
  const Study study(settings);
  std::vector<Measure> measures = ProgressMeasures(study);
  int column = 0;
  for (const Dimension& dimension : study.Dimensions()) {
    if (dimension.choices.empty()) measures.push_back(OfBest(dimension.name, column));
    for (int i = 0; i < std::ssize(dimension.choices); ++i) {
      measures.push_back(OfChoice(ChoiceMeasureName(dimension, dimension.choices[i]), column, i));
    }
    ++column;
  }
  return measures;
}

std::string ChoiceMeasureName(const Dimension& dimension, const std::string& choice) {
  // A measure's name is one part of a view's path.
  return absl::StrCat(dimension.name, "=", absl::StrReplaceAll(choice, {{"/", "_"}}));
}

}  // namespace deme::optimize
