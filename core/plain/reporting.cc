#include "core/plain/reporting.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/experiment/settings.h"
#include "core/model/registry.h"
#include "core/results/outcome_tables.h"
#include "core/results/rounding.h"
#include "core/results/step_tables.h"
#include "core/views/job_views.h"

namespace deme {
namespace {

using results::Columns;
using results::StepRow;
using results::TableContext;

// In the overview of several conditions, which has a column for each.
constexpr size_t kMeasuresShown = 4;
// This only sizes the summary's windows.
constexpr int64_t kUsualSeries = 4;

std::vector<Measure> MeasuresOf(const Design& design, size_t most = SIZE_MAX) {
  std::vector<Measure> measures = design.model().measures(BaseSettings(design.experiment()));
  measures.resize(std::min(measures.size(), most));
  return measures;
}

Columns NamesOf(const std::vector<Measure>& measures) {
  Columns names;
  for (const Measure& measure : measures) names.push_back(measure.name);
  return names;
}

bool HasLength(const Design& design) { return !LengthKey(design.model()).empty(); }

class Runs final : public results::RunsTable {
 public:
  explicit Runs(const TableContext& context)
      : RunsTable(context, HasLength(context.design) ? "steps" : "",
                  NamesOf(MeasuresOf(context.design))),
        measures_(MeasuresOf(context.design)) {}

 private:
  void PutRun(const results::StoredBlock& block, int run) override {
    for (const Measure& measure : measures_) Put(measure.value(*block.last, run));
  }

  std::vector<Measure> measures_;
};

class Series final : public results::SeriesTable {
 public:
  explicit Series(const TableContext& context)
      : SeriesTable(context, {"replicate", "step", "series", "value"}) {}

 private:
  absl::Status AddRows(const StepRow& row, int run) override {
    const v1::PlainRecord& record = row.stretch->plain();
    for (int i = 0; i < record.series_names_size(); ++i) {
      DEME_RETURN_IF_ERROR(AddRow(row.stretch->block().first_replicate() + run, row.step,
                                  record.series_names(i),
                                  record.runs(run).series(i).values(row.row)));
    }
    return absl::OkStatus();
  }
};

// By the name of the series.
using StepSums = std::map<std::string, stats::Moments>;

class Summary final : public results::SummaryTable<StepSums> {
 public:
  explicit Summary(const TableContext& context)
      : SummaryTable(context, results::Joined({"step", "series"}, results::EstimateColumns()),
                     kUsualSeries) {}

 private:
  void Merge(const StepRow& row, StepSums& sums) const override {
    const v1::PlainRecord& record = row.stretch->plain();
    for (int i = 0; i < record.series_names_size(); ++i) {
      stats::Moments& moments = sums[record.series_names(i)];
      for (const auto& run : record.runs()) moments.Add(run.series(i).values(row.row));
    }
  }

  absl::Status AddRows(int64_t step, const StepSums& sums) override {
    for (const auto& [name, moments] : sums)
      DEME_RETURN_IF_ERROR(AddRow(step, name, moments.Mean()));
    return absl::OkStatus();
  }
};

class PlainRecordReporting final : public Reporting {
 public:
  std::vector<results::Table> Tables(const v1::Experiment& experiment) const override {
    return results::CommonTables<Runs, Series, Summary>(experiment);
  }

  Texts OverviewColumns(const Design& design, Texts leading) const override {
    if (design.conditions() == 1) return {"measure", "n", "mean", "95% interval"};
    return results::Joined(std::move(leading), NamesOf(MeasuresOf(design, kMeasuresShown)));
  }

  std::vector<Texts> OverviewRows(const Design& design, const results::Outcomes& outcomes,
                                  Texts leading) const override {
    if (design.conditions() > 1) {
      for (const Measure& measure : MeasuresOf(design, kMeasuresShown)) {
        leading.push_back(results::RoundedText(outcomes.EstimateOf(measure.name).mean));
      }
      return {leading};
    }
    std::vector<Texts> rows;
    for (const results::Outcomes::Entry& entry : outcomes.entries()) {
      const stats::Estimate estimate = entry.statistics.estimate();
      rows.push_back({entry.statistics.measure().name, std::to_string(estimate.n),
                      results::RoundedText(estimate.mean),
                      results::IntervalText(estimate.interval)});
    }
    return rows;
  }

  Texts MainMeasures(const v1::Model& settings) const override {
    Texts names = NamesOf(ModelOf(settings).measures(settings));
    names.resize(std::min<size_t>(names.size(), 1));
    return names;
  }

  RowBytes BytesOfRows(const v1::Stretch& stretch) const override {
    RowBytes bytes;
    for (const v1::PlainRecord::Run& run : stretch.plain().runs()) {
      for (const auto& series : run.series())
        bytes.of_runs += static_cast<double>(series.ByteSizeLong());
    }
    return bytes;
  }

  std::unique_ptr<views::JobViews> Views(const Design& design,
                                         const StretchSource& source) const override {
    return std::make_unique<views::JobViews>(design, source);
  }
};

}  // namespace

const Reporting& PlainReporting() {
  static const PlainRecordReporting reporting;
  return reporting;
}

}  // namespace deme
