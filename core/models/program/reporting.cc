#include "core/models/program/reporting.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/math/course_hash.h"
#include "core/model/steps.h"
#include "core/models/program/fit_view.h"
#include "core/plain/reporting.h"
#include "core/results/measure_choice.h"
#include "core/results/outcome_tables.h"
#include "core/results/rounding.h"
#include "core/views/job_views.h"
#include "program.pb.h"

namespace deme::program {
namespace {

using results::Columns;
using results::Condition;
using results::StoredBlock;
using results::TableContext;

// In the overview, for each condition.
constexpr size_t kMeasuresShownAlone = 20;
constexpr size_t kMeasuresShown = 4;

class Runs final : public results::ConditionTable {
 public:
  explicit Runs(const TableContext& context) : ConditionTable(context, {"replicate", "status"}) {}

  absl::Status LookAhead(const StretchSource& source, const ScanOptions& range) override {
    const Design& design = context().design;
    results::MeasureChoice choice;
    DEME_RETURN_IF_ERROR(choice.Add(design, 0));
    DEME_RETURN_IF_ERROR(choice.AddOpen(design, source, range));
    DEME_ASSIGN_OR_RETURN(const auto settings, design.SharedSettings(0));
    const Columns last = {"hash", "failure"};
    const Columns taken = results::Joined(columns(), last);
    const std::vector<Measure> fixed = design.model().measures(*settings);
    for (const std::string& name : choice.names) {
      const auto found = std::ranges::find(fixed, name, &Measure::name);
      measures_.push_back(found != fixed.end() ? *found : design.model().open_measure(name));
      AddColumns({std::ranges::count(taken, name) > 0 ? "measures/" + name : name});
    }
    AddColumns(last);
    return absl::OkStatus();
  }

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    for (int run = 0; run < block.block.runs(); ++run) {
      Put(block.block.first_replicate() + run, std::string_view(block.last ? "done" : "failed"));
      for (const Measure& measure : measures_) {
        Put(block.last ? measure.value(*block.last, run) : stats::kMissing);
      }
      DEME_RETURN_IF_ERROR(AddRow(block.last ? Hex(block.Hash(run)) : "", block.failure));
    }
    return absl::OkStatus();
  }

 private:
  std::vector<Measure> measures_;
};

class Series final : public results::ConditionTable {
 public:
  explicit Series(const TableContext& context)
      : ConditionTable(context, {"replicate", "step", "series", "value"}) {}

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    for (int run = 0; block.last && run < block.block.runs(); ++run) {
      const v1::PlainRecord& record = block.last->plain();
      const auto& series = record.runs(run).series();
      int steps = 0;
      for (const auto& one : series) steps = std::max(steps, one.values_size());
      for (int step = 0; step < steps; ++step) {
        for (int i = 0; i < series.size(); ++i) {
          const int last = series[i].values_size() - 1;
          if (step > last || !IsReportedStep(step, last, experiment().record().every())) continue;
          DEME_RETURN_IF_ERROR(AddRow(block.block.first_replicate() + run, step,
                                      record.series_names(i), series[i].values(step)));
        }
      }
    }
    return absl::OkStatus();
  }
};

// Each step is over the runs whose series reaches it.
class Summary final : public results::ConditionTable {
 public:
  explicit Summary(const TableContext& context)
      : ConditionTable(context, results::Joined({"step", "series"}, results::EstimateColumns())) {}

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    if (!block.counted && !(context().options.live && block.last)) return absl::OkStatus();
    const v1::PlainRecord& record = block.last->plain();
    for (int i = 0; i < record.series_names_size(); ++i) {
      std::vector<stats::Moments>& steps = series_[record.series_names(i)];
      for (const v1::PlainRecord::Run& run : record.runs()) {
        const auto& values = run.series(i).values();
        steps.resize(std::max<size_t>(steps.size(), values.size()));
        for (int step = 0; step < values.size(); ++step) steps[step].Add(values[step]);
      }
    }
    return absl::OkStatus();
  }

  absl::Status EndCondition(const Condition& /*condition*/,
                            const results::RunCounts& /*counts*/) override {
    int64_t count = 0;
    for (const auto& [name, steps] : series_) count = std::max(count, std::ssize(steps));
    const int64_t most = context().options.most_steps;
    int64_t every = experiment().record().every();
    while (most > 0 && count > every * most) every *= 2;
    for (int64_t step = 0; step < count; ++step) {
      for (const auto& [name, steps] : series_) {
        const int64_t last = std::ssize(steps) - 1;
        if (step > last || !IsReportedStep(step, last, every)) continue;
        DEME_RETURN_IF_ERROR(AddRow(step, name, steps[step].Mean()));
      }
    }
    series_.clear();
    return absl::OkStatus();
  }

 private:
  std::map<std::string, std::vector<stats::Moments>> series_;
};

const auto& FilesOf(const v1::Experiment& experiment) {
  return experiment.GetExtension(v1::program).files().files();
}

std::string KeptPath(const v1::Program::File& file) { return "files/" + file.name(); }

class FileCopier final : public results::Reader {
 public:
  FileCopier(const v1::Experiment& experiment, Reporting::FileOutput output)
      : experiment_(experiment), output_(std::move(output)) {}

  absl::Status EndJob() override {
    for (const v1::Program::File& file : FilesOf(experiment_)) {
      DEME_RETURN_IF_ERROR(output_(KeptPath(file), file.content()));
    }
    return absl::OkStatus();
  }

 private:
  const v1::Experiment& experiment_;
  Reporting::FileOutput output_;
};

class AnswerReporting final : public Reporting {
 public:
  std::vector<results::Table> Tables(const v1::Experiment& experiment) const override {
    return results::CommonTables<Runs, Series, Summary>(experiment);
  }

  std::unique_ptr<results::Reader> FileWriter(const v1::Experiment& experiment,
                                              const FileOutput& output) const override {
    return std::make_unique<FileCopier>(experiment, output);
  }

  Texts NamedFiles(const v1::Experiment& experiment) const override {
    Texts paths;
    for (const v1::Program::File& file : FilesOf(experiment)) paths.push_back(KeptPath(file));
    return paths;
  }

  // A measure may have values in fewer runs than its condition has, so its own count replaces that.
  Texts OverviewColumns(const Design& /*design*/, Texts leading) const override {
    leading.pop_back();
    return results::Joined(std::move(leading), {"measure", "n", "mean", "95% interval"});
  }

  std::vector<Texts> OverviewRows(const Design& design, const results::Outcomes& outcomes,
                                  Texts leading) const override {
    leading.pop_back();
    std::vector<Texts> rows;
    for (const results::Outcomes::Entry& entry : outcomes.entries()) {
      if (rows.size() == (design.conditions() == 1 ? kMeasuresShownAlone : kMeasuresShown)) break;
      const stats::Estimate estimate = entry.statistics.estimate();
      rows.push_back(results::Joined(
          leading,
          {entry.statistics.measure().name, std::to_string(estimate.n),
           results::RoundedText(estimate.mean), results::IntervalText(estimate.interval)}));
    }
    return rows;
  }

  Texts MainMeasures(const v1::Model& /*settings*/) const override { return {}; }

  RowBytes BytesOfRows(const v1::Stretch& stretch) const override {
    return PlainReporting().BytesOfRows(stretch);
  }

  std::unique_ptr<views::JobViews> Views(const Design& design,
                                         const StretchSource& source) const override {
    return ViewsWithFit(design, source);
  }
};

}  // namespace

const Reporting& ProgramReporting() {
  static const AnswerReporting reporting;
  return reporting;
}

}  // namespace deme::program
