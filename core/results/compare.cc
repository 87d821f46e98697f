#include "core/results/compare.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/base/refusal.h"
#include "core/results/compared_values.h"
#include "core/results/measure_choice.h"
#include "core/results/reporting.h"
#include "core/results/selector.h"
#include "core/stats/estimate.h"

namespace deme::results {
namespace {

constexpr int64_t kMaxPairs = 100000;
// Mean costs within this ratio count as equal.
constexpr double kFairCostRatio = 1.1;

// A baseline and a condition.
using Pairs = std::vector<std::pair<int64_t, int64_t>>;

absl::Status TooManyPairs() {
  return Refusal("that is more than ", kMaxPairs, " comparisons; choose some with --condition");
}

absl::StatusOr<std::vector<int64_t>> Chosen(const Design& design,
                                            const std::vector<std::string>& selectors) {
  std::vector<int64_t> chosen;
  if (selectors.empty()) {
    if (design.conditions() > kMaxPairs) return TooManyPairs();
    chosen.resize(design.conditions());
    std::iota(chosen.begin(), chosen.end(), 0);
  }
  std::set<int64_t> seen;
  for (const std::string& selector : selectors) {
    DEME_ASSIGN_OR_RETURN(const std::vector<int64_t> conditions,
                          SelectConditions(design, selector));
    if (std::ssize(conditions) + std::ssize(chosen) > kMaxPairs) return TooManyPairs();
    for (const int64_t condition : conditions) {
      if (seen.insert(condition).second) chosen.push_back(condition);
    }
  }
  return chosen;
}

absl::StatusOr<Pairs> PairsWithin(const Design& design, const CompareRequest& request) {
  DEME_ASSIGN_OR_RETURN(const std::vector<int64_t> chosen, Chosen(design, request.conditions));
  const int64_t count = std::ssize(chosen);
  Pairs pairs;
  if (request.all_pairs) {
    if (count * (count - 1) / 2 > kMaxPairs) return TooManyPairs();
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t j = i + 1; j < count; ++j) pairs.emplace_back(chosen[i], chosen[j]);
    }
  } else {
    int64_t baseline = count > 1 ? chosen.front() : 0;
    if (!request.baseline.empty()) {
      DEME_ASSIGN_OR_RETURN(baseline, SelectCondition(design, request.baseline));
    }
    for (const int64_t condition : chosen) {
      if (condition != baseline) pairs.emplace_back(baseline, condition);
    }
  }
  if (!pairs.empty()) return pairs;
  return Refusal("there is only one condition to compare; choose another, or give a second folder");
}

absl::StatusOr<Pairs> PairsBetween(const Design& first, const Design& second,
                                   const CompareRequest& request) {
  DEME_ASSIGN_OR_RETURN(const std::vector<int64_t> chosen, Chosen(second, request.conditions));
  Pairs pairs;
  if (!request.baseline.empty() || first.conditions() == 1) {
    DEME_ASSIGN_OR_RETURN(
        const int64_t baseline,
        SelectCondition(first, request.baseline.empty() ? "0" : request.baseline));
    for (const int64_t condition : chosen) pairs.emplace_back(baseline, condition);
  } else if (first.columns() == second.columns()) {
    std::map<std::vector<std::string>, int64_t> by_cells;
    for (const int64_t condition : chosen) by_cells.emplace(second.Cells(condition), condition);
    for (int64_t baseline = 0; baseline < first.conditions() && !by_cells.empty(); ++baseline) {
      if (auto match = by_cells.extract(first.Cells(baseline))) {
        pairs.emplace_back(baseline, match.mapped());
      }
    }
  }
  if (!pairs.empty()) return pairs;
  return Refusal(
      "the folders have no conditions in common; choose one of the first with --baseline");
}

absl::StatusOr<std::vector<std::string>> DefaultMeasures(const JobResults& first,
                                                         const JobResults& second,
                                                         const Pairs& pairs) {
  std::set<int64_t> baselines;
  std::set<int64_t> others;
  MeasureChoice a;
  MeasureChoice b;
  for (const auto& [baseline, condition] : pairs) {
    if (baselines.insert(baseline).second) DEME_RETURN_IF_ERROR(a.Add(first.design, baseline));
    if (others.insert(condition).second) DEME_RETURN_IF_ERROR(b.Add(second.design, condition));
  }
  DEME_RETURN_IF_ERROR(a.AddOpen(first.design, first.source));
  DEME_RETURN_IF_ERROR(b.AddOpen(second.design, second.source));
  std::vector<std::string> measures = std::move(a.names);
  std::erase_if(measures, [&](const std::string& name) {
    return !(a.main.contains(name) || b.main.contains(name)) ||
           std::ranges::count(b.names, name) == 0;
  });
  if (measures.empty()) measures.push_back(first.design.model().reporting.FallbackMeasure());
  if (measures[0].empty()) return Refusal("the runs have no measure in common");
  return measures;
}

// Only results can tell a slip from the name of a measure that runs choose for themselves.
absl::Status CheckOpenMeasures(const JobResults& job, const std::vector<std::string>& measures) {
  if (job.design.model().open_measure == nullptr) return absl::OkStatus();
  DEME_ASSIGN_OR_RETURN(const MeasureChoice known, MeasuresOfJob(job.design, job.source));
  for (const std::string& name : measures) {
    if (std::ranges::count(known.names, name) > 0) continue;
    return Refusal("there is no measure `", name, "`; choose one of ",
                   absl::StrJoin(known.names, ", "));
  }
  return absl::OkStatus();
}

// The curves that stand for `measures` part of the way through a run.
absl::StatusOr<std::vector<size_t>> CurvesNamed(const Model& model,
                                                const std::vector<std::string>& measures) {
  const CostCourse* course = model.reporting.Costs();
  if (course == nullptr)
    return Refusal("--at-steps: the runs of `", model.name, "` count no steps");
  std::vector<std::string> names;
  for (const CostCourse::Curve& curve : course->curves) names.push_back(curve.measure);
  std::vector<size_t> curves;
  for (const std::string& measure : measures) {
    const std::string name = absl::AsciiStrToLower(measure);
    const size_t curve =
        name == course->final_measure ? 0 : std::ranges::find(names, name) - names.begin();
    if (curve == names.size()) {
      return Refusal("--at-steps: runs have no `", measure, "` before their end; choose one of ",
                     absl::StrJoin(names, ", "));
    }
    if (std::ranges::count(curves, curve) == 0) curves.push_back(curve);
  }
  if (curves.empty()) curves.push_back(0);
  return curves;
}

// Where the length alone differs, it is what the comparison is about. Equal budgets are as fair as
// whole generations can be.
bool CostsDiffer(const ComparedValues::AtEnd& a, const ComparedValues::AtEnd& b) {
  const double ratio = a.mean_steps / b.mean_steps;
  if (!(ratio > kFairCostRatio || ratio < 1 / kFairCostRatio)) return false;
  const bool have_one_budget =
      a.budget > 0 && a.budget == b.budget &&
      std::min(a.least_steps, b.least_steps) >= static_cast<double>(a.budget);
  return !have_one_budget && a.apart_from_length != b.apart_from_length;
}

// Gathers the rows of one request, and what their statistics are of.
class RowMaker {
 public:
  // The two may be the same.
  RowMaker(ComparedValues& first, ComparedValues& second, bool paired)
      : first_(first), second_(second), paired_(paired) {}

  // The cost of the cheapest run of the pairs whose costs differ, if there are any.
  absl::StatusOr<std::optional<int64_t>> EqualCost(const Pairs& pairs) {
    double least = stats::kMissing;
    for (const auto& pair : pairs) {
      DEME_ASSIGN_OR_RETURN(const Sides sides, SidesOf(pair));
      if (sides.row.costs_differ)
        least = std::fmin(least, std::min(sides.a->least_steps, sides.b->least_steps));
    }
    return std::isnan(least) ? std::nullopt : std::optional(static_cast<int64_t>(least));
  }

  absl::Status AddAtEnds(Pairs::value_type pair) {
    DEME_ASSIGN_OR_RETURN(const Sides sides, SidesOf(pair));
    for (size_t i = 0; i < sides.a->columns.size(); ++i)
      Add(sides.row, sides.a->columns[i], sides.b->columns[i]);
    return absl::OkStatus();
  }

  absl::Status AddAtCost(Pairs::value_type pair, int64_t steps, const std::vector<size_t>& curves,
                         bool only_if_costs_differ) {
    DEME_ASSIGN_OR_RETURN(Sides sides, SidesOf(pair));
    if (only_if_costs_differ && !sides.row.costs_differ) return absl::OkStatus();
    DEME_ASSIGN_OR_RETURN(const ComparedValues::AtCost* a, first_.Reached(pair.first, steps));
    DEME_ASSIGN_OR_RETURN(const ComparedValues::AtCost* b, second_.Reached(pair.second, steps));
    sides.row.at_steps = steps;
    sides.row.ended_sooner = a->ended_sooner + b->ended_sooner;
    for (const size_t curve : curves) Add(sides.row, a->columns[curve], b->columns[curve]);
    return absl::OkStatus();
  }

  std::vector<ComparisonRow> Finish() && {
    const std::vector<stats::Comparison> comparisons = stats::CompareEach(inputs_);
    std::vector<double> p_values;
    for (const stats::Comparison& comparison : comparisons) p_values.push_back(comparison.p_value);
    p_values = stats::HolmAdjusted(p_values);
    for (size_t i = 0; i < rows_.size(); ++i) {
      rows_[i].comparison = comparisons[i];
      rows_[i].holm_p_value = p_values[i];
    }
    return std::move(rows_);
  }

 private:
  struct Sides {
    const ComparedValues::AtEnd* a;
    const ComparedValues::AtEnd* b;
    // What all rows of the pair have.
    ComparisonRow row;
  };

  absl::StatusOr<Sides> SidesOf(Pairs::value_type pair) {
    DEME_ASSIGN_OR_RETURN(const ComparedValues::AtEnd* a, first_.Final(pair.first));
    DEME_ASSIGN_OR_RETURN(const ComparedValues::AtEnd* b, second_.Final(pair.second));
    return Sides{a,
                 b,
                 {.baseline = pair.first,
                  .condition = pair.second,
                  .baseline_steps = a->mean_steps,
                  .other_steps = b->mean_steps,
                  .costs_differ = CostsDiffer(*a, *b)}};
  }

  void Add(ComparisonRow row, const ComparedValues::Column& a, const ComparedValues::Column& b) {
    row.measure = a.measure.name;
    row.method = {paired_, a.measure.kind == Measure::Kind::kChance};
    inputs_.push_back({a.values, b.values, row.method});
    rows_.push_back(std::move(row));
  }

  ComparedValues& first_;
  ComparedValues& second_;
  bool paired_;
  std::vector<ComparisonRow> rows_;
  std::vector<stats::ComparisonInput> inputs_;
};

}  // namespace

int64_t ComparisonRow::undefined_pairs() const {
  if (!method.paired) return 0;
  return std::min(comparison.baseline.given, comparison.other.given) - comparison.other.n;
}

int64_t ComparisonRow::unmatched_runs() const {
  return method.paired ? std::abs(comparison.baseline.given - comparison.other.given) : 0;
}

std::string ComparisonRow::Note() const {
  const stats::Comparison::Side& a = comparison.baseline;
  const stats::Comparison::Side& b = comparison.other;
  std::vector<std::string> parts;
  if (undefined_pairs() > 0) {
    parts.push_back(absl::StrCat(undefined_pairs(), " of ", std::min(a.given, b.given),
                                 " pairs, in which a run has no ", measure));
  }
  if (unmatched_runs() > 0) {
    parts.push_back(absl::StrCat(unmatched_runs(), " of ", std::max(a.given, b.given),
                                 a.given > b.given ? " baseline" : "",
                                 " runs, which have no finished partner"));
  }
  if (!method.paired && a.missing + b.missing > 0) {
    parts.push_back(absl::StrCat(a.missing, " of ", a.given, " baseline runs and ", b.missing,
                                 " of ", b.given, " others, which have no ", measure));
  }
  return parts.empty() ? "" : absl::StrCat("dropped ", absl::StrJoin(parts, ", and "));
}

std::string ComparisonRow::CostNote() const {
  if (at_steps) {
    if (ended_sooner == 0) return "";
    return absl::StrCat(ended_sooner, " of ", comparison.baseline.given + comparison.other.given,
                        " runs had ended with fewer steps, and count as they ended");
  }
  if (!costs_differ) return "";
  const double ratio = other_steps / baseline_steps;
  return absl::StrCat("at unequal cost, since its runs took ",
                      std::llround(100 * std::abs(ratio - 1)), ratio > 1 ? "% more" : "% fewer",
                      " steps than the baseline's");
}

absl::StatusOr<std::vector<ComparisonRow>> CompareConditions(const JobResults& first,
                                                             const JobResults* second,
                                                             const CompareRequest& request) {
  const JobResults& other = second != nullptr ? *second : first;
  const Model& model = first.design.model();
  if (const Model& other_model = other.design.model(); model.name != other_model.name) {
    return Refusal("results of different models, ", model.name, " and ", other_model.name,
                   ", cannot be compared");
  }
  if (request.all_pairs && (second != nullptr || !request.baseline.empty())) {
    return Refusal("--all-pairs takes one folder and no --baseline");
  }
  DEME_ASSIGN_OR_RETURN(const Pairs pairs, second != nullptr
                                               ? PairsBetween(first.design, other.design, request)
                                               : PairsWithin(first.design, request));
  std::vector<std::string> measures = request.measures;
  std::vector<size_t> curves = {0};
  if (request.at_steps) {
    if (*request.at_steps < 1) return Refusal("--at-steps must be at least 1");
    DEME_ASSIGN_OR_RETURN(curves, CurvesNamed(model, std::exchange(measures, {})));
  } else if (measures.empty()) {
    DEME_ASSIGN_OR_RETURN(measures, DefaultMeasures(first, other, pairs));
  } else {
    DEME_RETURN_IF_ERROR(CheckOpenMeasures(first, measures));
  }
  const bool paired =
      !request.unpaired && first.design.experiment().seed() == other.design.experiment().seed();

  ComparedValues of_first(first.design, first.source, measures);
  ComparedValues of_second(other.design, other.source, measures);
  RowMaker maker(of_first, second != nullptr ? of_second : of_first, paired);
  std::optional<int64_t> steps = request.at_steps;
  if (!steps && request.measures.empty()) {
    DEME_ASSIGN_OR_RETURN(steps, maker.EqualCost(pairs));
  }
  for (const auto& pair : pairs) {
    if (steps) DEME_RETURN_IF_ERROR(maker.AddAtCost(pair, *steps, curves, !request.at_steps));
    DEME_RETURN_IF_ERROR(maker.AddAtEnds(pair));
  }
  return std::move(maker).Finish();
}

}  // namespace deme::results
