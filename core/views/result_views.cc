#include "core/views/result_views.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "core/experiment/formats/dates.h"
#include "core/experiment/writer.h"
#include "core/model/measure_statistics.h"
#include "core/model/registry.h"
#include "core/model/target_course.h"
#include "core/results/measure_choice.h"
#include "core/results/overview.h"
#include "core/results/reporting.h"
#include "core/results/rounding.h"
#include "core/results/sensitivity_table.h"
#include "core/results/tables.h"
#include "core/views/failures.h"
#include "core/views/json.h"
#include "core/views/limits.h"
#include "core/views/table_sinks.h"
#include "core/views/unused_keys.h"

namespace deme::views {
namespace {

int64_t ListedConditions(const Design& design) {
  return std::min(design.conditions(), kMaxListedConditions);
}

// Estimates some measures in each condition.
class MeasureReader final : public results::Reader {
 public:
  MeasureReader(const std::vector<std::string>& names, int64_t conditions)
      : names_(names), rows_(names.size(), Json::array_t(conditions)) {}

  absl::Status BeginCondition(const results::Condition& condition) override {
    statistics_.clear();
    const Model& model = ModelOf(condition.settings);
    const std::vector<Measure> measures = model.measures(condition.settings);
    for (const std::string& name : names_) {
      const auto found = std::ranges::find(measures, name, &Measure::name);
      std::optional<MeasureStatistics>& statistics = statistics_.emplace_back();
      if (found != measures.end()) {
        statistics.emplace(*found);
      } else if (model.open_measure != nullptr) {
        statistics.emplace(model.open_measure(name));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddBlock(const results::Condition& /*condition*/,
                        const results::StoredBlock& block) override {
    if (!block.counted) return absl::OkStatus();
    for (std::optional<MeasureStatistics>& statistics : statistics_) {
      if (statistics) statistics->Add(*block.last);
    }
    return absl::OkStatus();
  }

  absl::Status EndCondition(const results::Condition& condition,
                            const results::RunCounts& counts) override {
    for (size_t i = 0; i < statistics_.size(); ++i) {
      const stats::Estimate estimate =
          statistics_[i] ? statistics_[i]->estimate() : stats::Estimate();
      const stats::Moments moments = statistics_[i] ? statistics_[i]->moments() : stats::Moments();
      rows_[i][condition.index] = {
          estimate.n,    estimate.mean, estimate.interval.low, estimate.interval.high,
          moments.min(), moments.max(), counts.counted,        counts.failed};
    }
    return absl::OkStatus();
  }

  std::vector<std::string> Views() const {
    std::vector<std::string> views;
    const Json columns = {"n", "mean", "ci_low", "ci_high", "min", "max", "counted", "failed"};
    for (const Json::array_t& rows : rows_) {
      views.push_back(JsonText({{"columns", columns}, {"rows", Rounded(rows)}}));
    }
    return views;
  }

 private:
  const std::vector<std::string>& names_;
  // By measure and condition.
  std::vector<Json::array_t> rows_;
  // Absent where the condition lacks the measure.
  std::vector<std::optional<MeasureStatistics>> statistics_;
};

// JSON has null for NaN.
Json TargetJson(const v1::Target& target) {
  Json json = {{"start", target.start()}, {"has_dates", target.has_dates()}};
  if (target.has_time_heading()) {
    json["heading"] = target.time_heading() +
                      (target.has_zone() ? " (" + input::ZoneText(target.zone()) + ")" : "");
  }
  for (int row = 0; row < RowsOf(target); ++row) json["steps"].push_back(ModelTimeOf(target, row));
  for (const v1::Target::Series& series : target.series()) {
    json["series"][series.name()] = std::vector(series.values().begin(), series.values().end());
  }
  return json;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> MeasureNames(const Design& design,
                                                      const StretchSource& source) {
  DEME_ASSIGN_OR_RETURN(results::MeasureChoice choice, results::MeasuresOfJob(design, source));
  std::vector<std::string> names = std::move(choice.names);
  const auto first_main = std::ranges::find_first_of(names, choice.main);
  const v1::Experiment& experiment = design.experiment();
  for (const std::string& favourite :
       {first_main == names.end() ? design.model().reporting.FallbackMeasure() : *first_main,
        experiment.sample().measure(), experiment.stop_when().measure()}) {
    const auto found = std::ranges::find(names, favourite);
    if (found != names.end()) std::rotate(names.begin(), found, found + 1);
  }
  return names;
}

absl::StatusOr<std::string> ExperimentView(const Design& design, const StretchSource& source) {
  const v1::Experiment& experiment = design.experiment();
  DEME_ASSIGN_OR_RETURN(const std::vector<std::string> measures, MeasureNames(design, source));
  std::vector<std::string> tables;
  for (const results::Table& table : results::TablesOf(design)) tables.push_back(table.name);
  Json view = {{"model", design.model().name},
               {"conditions", design.conditions()},
               {"runs", design.TotalRuns()},
               {"stops_early", experiment.has_stop_when()},
               {"is_sample", experiment.has_sample()},
               {"measures", measures},
               {"opening_measure", measures.empty() ? Json() : Json(measures.front())},
               {"tables", tables},
               {"yaml", ExperimentYaml(experiment)},
               {"json", ExperimentJson(experiment)}};
  view["unused"] = KeysWithoutUse(design);
  view["ranges"] = Json::object();
  for (const auto* keys : {&design.columns(), &measures}) {
    for (const std::string& key : *keys) {
      if (const double range = results::FactorRange(experiment, key); range > 0)
        view["ranges"][key] = range;
    }
  }
  if (experiment.has_target()) view["target"] = TargetJson(experiment.target());
  if (experiment.has_stop_when()) {
    DEME_ASSIGN_OR_RETURN(const results::Overview overview, results::MakeOverview(design, source));
    view["runs_done"] = overview.done_runs;
  }
  return JsonText(view);
}

std::string ConditionsView(const Design& design) {
  Json rows = Json::array();
  for (int64_t i = 0; i < ListedConditions(design); ++i) rows.push_back(design.Cells(i));
  return JsonText({{"columns", design.columns()}, {"rows", std::move(rows)}});
}

absl::StatusOr<std::vector<std::string>> MeasureViews(const Design& design,
                                                      const StretchSource& source,
                                                      const std::vector<std::string>& names) {
  DEME_ASSIGN_OR_RETURN(const results::MeasureChoice known, results::MeasuresOfJob(design, source));
  for (const std::string& name : names) {
    if (std::ranges::count(known.names, name) == 0) {
      return absl::NotFoundError("there is no measure " + name);
    }
  }
  MeasureReader reader(names, ListedConditions(design));
  DEME_RETURN_IF_ERROR(
      results::ReadResults(design, source, {&reader}, {.end_condition = ListedConditions(design)}));
  return reader.Views();
}

absl::StatusOr<std::string> FailuresView(const Design& design, const StretchSource& source) {
  FailureReader failures;
  DEME_RETURN_IF_ERROR(results::ReadResults(design, source, {&failures}));
  return JsonText(failures.View());
}

absl::StatusOr<std::string> SensitivityView(const Design& design, const StretchSource& source) {
  if (!results::HasSensitivity(design)) {
    return absl::NotFoundError("this job has no table `sensitivity`");
  }
  JsonTable table(0);
  results::SensitivityTable writer({design, table, {}});
  DEME_RETURN_IF_ERROR(results::ReadResults(design, source, {&writer}));
  Json view = table.Table();
  const auto [used, undefined, unfinished] = writer.counts();
  view["samples"] = {{"used", used}, {"undefined", undefined}, {"unfinished", unfinished}};
  view["note"] = writer.Note().empty() ? Json() : Json(writer.Note());
  return JsonText(view);
}

}  // namespace deme::views
