#include "core/results/compare.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/model/measure.h"
#include "core/model/registry.h"
#include "core/results/measure_choice.h"
#include "core/results/reader.h"
#include "core/results/reporting.h"
#include "core/results/selector.h"
#include "core/stats/estimate.h"

namespace deme::results {
namespace {

constexpr int64_t kMaxPairs = 100000;

// A baseline and a condition.
using Pairs = std::vector<std::pair<int64_t, int64_t>>;

absl::Status TooManyPairs() {
  return absl::InvalidArgumentError(
      absl::StrCat("that is more than ", kMaxPairs, " comparisons; choose some with --condition"));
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
  return absl::InvalidArgumentError(
      "there is only one condition to compare; choose another, or give a second folder");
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
  return absl::InvalidArgumentError(
      "the folders have no conditions in common; choose one of the first with --baseline");
}

// One measure's value in each counted run, by replicate.
struct Column {
  Measure measure;
  std::vector<double> values;
};

class ColumnReader final : public Reader {
 public:
  explicit ColumnReader(std::vector<Column>& columns) : columns_(columns) {}

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    for (Column& column : columns_) {
      // A failed run keeps its place, so that pairs stay together.
      if (block.counted) column.values.resize(block.block.first_replicate(), stats::kMissing);
      for (int64_t run = 0; block.counted && run < block.block.runs(); ++run) {
        column.values.push_back(column.measure.value(*block.last, run));
      }
    }
    return absl::OkStatus();
  }

 private:
  std::vector<Column>& columns_;
};

// Reads each condition of a job once.
class MeasureValues {
 public:
  MeasureValues(const JobResults& job, const std::vector<std::string>& measures)
      : job_(job), measures_(measures) {}

  // In the order of the measures.
  absl::StatusOr<const std::vector<Column>*> Of(int64_t condition) {
    const auto [entry, is_new] = by_condition_.try_emplace(condition);
    if (!is_new) return &entry->second;
    DEME_ASSIGN_OR_RETURN(const auto settings, job_.design.SharedSettings(condition));
    for (const std::string& name : measures_) {
      DEME_ASSIGN_OR_RETURN(entry->second.emplace_back().measure, FindMeasure(*settings, name));
    }
    ColumnReader reader(entry->second);
    DEME_RETURN_IF_ERROR(ReadResults(job_.design, job_.source, {&reader}, OneCondition(condition)));
    return &entry->second;
  }

 private:
  const JobResults& job_;
  const std::vector<std::string>& measures_;
  std::map<int64_t, std::vector<Column>> by_condition_;
};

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
  if (measures[0].empty()) return absl::InvalidArgumentError("the runs have no measure in common");
  return measures;
}

// Only results can tell a slip from the name of a measure that runs choose for themselves.
absl::Status CheckOpenMeasures(const JobResults& job, const std::vector<std::string>& measures) {
  if (job.design.model().open_measure == nullptr) return absl::OkStatus();
  DEME_ASSIGN_OR_RETURN(const MeasureChoice known, MeasuresOfJob(job.design, job.source));
  for (const std::string& name : measures) {
    if (std::ranges::count(known.names, name) > 0) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "there is no measure `", name, "`; choose one of ", absl::StrJoin(known.names, ", ")));
  }
  return absl::OkStatus();
}

void CorrectForMany(std::vector<ComparisonRow>& rows) {
  std::vector<double> p_values;
  for (const ComparisonRow& row : rows) p_values.push_back(row.comparison.p_value);
  p_values = stats::HolmAdjusted(p_values);
  for (size_t i = 0; i < rows.size(); ++i) rows[i].holm_p_value = p_values[i];
}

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

absl::StatusOr<std::vector<ComparisonRow>> CompareConditions(const JobResults& first,
                                                             const JobResults* second,
                                                             const CompareRequest& request) {
  const JobResults& other = second != nullptr ? *second : first;
  const Model& model = first.design.model();
  if (const Model& other_model = other.design.model(); model.name != other_model.name) {
    return absl::InvalidArgumentError(absl::StrCat("results of different models, ", model.name,
                                                   " and ", other_model.name,
                                                   ", cannot be compared"));
  }
  if (request.all_pairs && (second != nullptr || !request.baseline.empty())) {
    return absl::InvalidArgumentError("--all-pairs takes one folder and no --baseline");
  }
  DEME_ASSIGN_OR_RETURN(const Pairs pairs, second != nullptr
                                               ? PairsBetween(first.design, other.design, request)
                                               : PairsWithin(first.design, request));
  std::vector<std::string> measures = request.measures;
  if (measures.empty()) {
    DEME_ASSIGN_OR_RETURN(measures, DefaultMeasures(first, other, pairs));
  } else {
    DEME_RETURN_IF_ERROR(CheckOpenMeasures(first, measures));
  }
  const bool paired =
      !request.unpaired && first.design.experiment().seed() == other.design.experiment().seed();

  MeasureValues of_first(first, measures);
  MeasureValues of_second(other, measures);
  std::vector<ComparisonRow> rows;
  std::vector<stats::ComparisonInput> inputs;
  for (const auto& [baseline, condition] : pairs) {
    DEME_ASSIGN_OR_RETURN(const std::vector<Column>* a, of_first.Of(baseline));
    DEME_ASSIGN_OR_RETURN(const std::vector<Column>* b,
                          (second != nullptr ? of_second : of_first).Of(condition));
    for (size_t i = 0; i < measures.size(); ++i) {
      const Measure& measure = (*a)[i].measure;
      const stats::ComparisonMethod method{paired, measure.kind == Measure::Kind::kChance};
      rows.push_back({baseline, condition, measure.name, method});
      inputs.push_back({(*a)[i].values, (*b)[i].values, method});
    }
  }
  const std::vector<stats::Comparison> comparisons = stats::CompareEach(inputs);
  for (size_t i = 0; i < rows.size(); ++i) rows[i].comparison = comparisons[i];
  CorrectForMany(rows);
  return rows;
}

}  // namespace deme::results
