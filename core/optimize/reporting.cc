#include "core/optimize/reporting.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/experiment/formats/wording.h"
#include "core/model/registry.h"
#include "core/optimize/job_views.h"
#include "core/optimize/measures.h"
#include "core/optimize/study.h"
#include "core/optimize/tables.h"
#include "core/results/rounding.h"
#include "core/results/table_writer.h"

namespace deme::optimize {
namespace {

// In the overview: rows if there is one condition, and otherwise columns.
constexpr size_t kRowsShown = 16;
constexpr size_t kColumnsShown = 4;

// The goals' measures and, with one goal, where the best candidate lies.
std::vector<Dimension> ShownResults(const Design& design) {
  const Study study(design.experiment().optimize());
  const std::vector<Measure> measures = ProgressMeasures(study);
  const size_t goals = study.goals().size();
  std::vector<Dimension> shown;
  for (size_t i = 0; i < (goals > 1 ? goals + 1 : 1); ++i) shown.push_back({measures[i].name});
  if (goals == 1) std::ranges::move(study.Dimensions(), std::back_inserter(shown));
  shown.resize(std::min(shown.size(), design.conditions() == 1 ? kRowsShown : kColumnsShown));
  return shown;
}

// Medians, since one search that is stuck would swamp a mean.
Reporting::Texts NumberRow(const std::string& name, double range,
                           const results::Outcomes& outcomes) {
  const stats::Moments& moments = outcomes[name].statistics.moments();
  return {name, std::to_string(moments.n()),
          results::RoundedText(outcomes[name].values.Quantile(0.5), range),
          results::RoundedText(moments.min(), range), results::RoundedText(moments.max(), range)};
}

// With the choice that most searches end with in place of a median.
Reporting::Texts ChoiceRow(const Dimension& dimension, const results::Outcomes& outcomes) {
  const auto share_of = [&](const std::string& choice) {
    return outcomes.EstimateOf(ChoiceMeasureName(dimension, choice));
  };
  const std::string& most = *std::ranges::max_element(
      dimension.choices, {}, [&](const std::string& choice) { return share_of(choice).mean; });
  const stats::Estimate share = share_of(most);
  if (share.n == 0) return {dimension.name, "0", "-", "-", "-"};
  const auto count = std::llround(share.mean * static_cast<double>(share.n));
  return {dimension.name, std::to_string(share.n),
          absl::StrCat(input::Excerpt(most), " (", count, " of ", share.n, ")"), "-", "-"};
}

class KeySearchReporting final : public Reporting {
 public:
  // A stretch holds the best candidate's course only if that is news.
  void Update(v1::Stretch& latest, const v1::Stretch& next) const override {
    v1::Stretch before = std::exchange(latest, next);
    v1::SearchRecord& later = *latest.mutable_search();
    const auto& bests = before.search().best_values();
    if (later.best_course().empty() && !bests.empty() && !later.best_values().empty() &&
        *bests.rbegin() == *later.best_values().rbegin()) {
      later.mutable_best_course()->Swap(before.mutable_search()->mutable_best_course());
    }
  }

  std::vector<results::Table> Tables(const v1::Experiment& experiment) const override {
    return SearchTables(experiment);
  }

  // Of the subject's files, only those that the experiment itself names: there are none of its
  // runs.
  Texts NamedFiles(const v1::Experiment& experiment) const override {
    return SubjectOf(experiment).reporting.NamedFiles(experiment);
  }
  std::unique_ptr<results::Reader> FileWriter(const v1::Experiment& experiment,
                                              const FileOutput& output) const override {
    if (NamedFiles(experiment).empty()) return nullptr;
    return SubjectOf(experiment).reporting.FileWriter(experiment, output);
  }

  Texts OverviewColumns(const Design& design, Texts leading) const override {
    if (design.conditions() == 1) return {"result", "searches", "median", "lowest", "highest"};
    for (const Dimension& shown : ShownResults(design)) {
      leading.push_back((shown.choices.empty() ? "median " : "") + shown.name);
    }
    return leading;
  }

  std::vector<Texts> OverviewRows(const Design& design, const results::Outcomes& outcomes,
                                  Texts leading) const override {
    std::vector<Texts> rows;
    for (const Dimension& shown : ShownResults(design)) {
      const double range = results::FactorRange(design.experiment(), shown.name);
      rows.push_back(shown.choices.empty() ? NumberRow(shown.name, range, outcomes)
                                           : ChoiceRow(shown, outcomes));
      leading.push_back(rows.back()[2]);
    }
    return design.conditions() == 1 ? rows : std::vector<Texts>{leading};
  }

  std::vector<Caveat> Caveats() const override {
    return {{"Searches with failed candidates, whose causes are in candidates.csv",
             [](const v1::Stretch& stretch, int64_t /*run*/) {
               return stretch.search().failed_so_far() > 0;
             }}};
  }

  Texts MainMeasures(const v1::Model& /*settings*/) const override { return {"best_value"}; }

  RowBytes BytesOfRows(const v1::Stretch& stretch) const override {
    return {.of_runs = static_cast<double>(stretch.search().ByteSizeLong())};
  }

  std::unique_ptr<views::JobViews> Views(const Design& design,
                                         const StretchSource& source) const override {
    return ViewsOfSearches(design, source);
  }
};

}  // namespace

const Reporting& SearchReporting() {
  static const KeySearchReporting reporting;
  return reporting;
}

}  // namespace deme::optimize
