#include "core/views/result_views.h"

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/experiment/writer.h"
#include "core/model/measure_statistics.h"
#include "core/model/registry.h"
#include "core/models/creatures/results/champions.h"
#include "core/models/creatures/results/creature_views.h"
#include "core/results/tables.h"
#include "core/views/json.h"
#include "core/views/limits.h"
#include "core/views/table_sinks.h"

namespace deme::views {
namespace {

using results::Table;

int64_t ListedConditions(const Design& design) {
  return std::min(design.conditions(), kMaxListedConditions);
}

size_t ConditionColumns(const Design& design) { return 1 + design.columns().size(); }

std::string Lower(const auto& name) { return absl::AsciiStrToLower(std::string(name)); }

Json EcosystemSettings(const v1::Ecosystem& settings) {
  Json species = Json::array();
  for (const v1::Ecosystem::Species& one : settings.species()) {
    Json shares = Json::object();
    for (const v1::Ecosystem::Fraction& share : one.shares()) shares[share.name()] = share.value();
    species.push_back({{"name", one.name()},
                       {"colour", one.colour()},
                       {"speed", one.speed()},
                       {"shares", std::move(shares)}});
  }
  return {{"days", settings.days()},
          {"world_size", settings.world_size()},
          {"tick_rate", settings.tick_rate()},
          {"species", std::move(species)}};
}

Json EvolutionSettings(const v1::Evolution& settings) {
  Json terrains = Json::array();
  for (const v1::Terrain& terrain : settings.terrain()) {
    terrains.push_back(terrain.has_file() ? "file" : Lower(v1::Terrain::Kind_Name(terrain.kind())));
  }
  const v1::Evolution::MapElites& archive = settings.map_elites();
  return {{"generations", settings.generations()},
          {"objective", Lower(v1::Evolution::Objective_Name(settings.objective()))},
          {"terrains", std::move(terrains)},
          {"archive",
           {{"x", Lower(v1::Evolution::MapElites::Descriptor_Name(archive.x()))},
            {"y", Lower(v1::Evolution::MapElites::Descriptor_Name(archive.y()))},
            {"bins", archive.bins()}}}};
}

// Estimates some measures in each condition.
class MeasureReader final : public results::Reader {
 public:
  MeasureReader(const std::vector<std::string>& names, int64_t conditions)
      : names_(names), rows_(names.size(), Json::array_t(conditions)) {}

  absl::Status BeginCondition(const results::Condition& condition) override {
    tallies_.clear();
    const std::vector<Measure> measures = ModelOf(condition.settings).measures(condition.settings);
    for (const std::string& name : names_) {
      const auto found = std::ranges::find(measures, name, &Measure::name);
      if (found == measures.end()) return absl::NotFoundError("there is no measure " + name);
      tallies_.emplace_back(*found);
    }
    return absl::OkStatus();
  }

  absl::Status AddBlock(const results::Condition& /*condition*/,
                        const results::StoredBlock& block) override {
    if (!block.counted) return absl::OkStatus();
    for (MeasureStatistics& tally : tallies_) tally.Add(block.stretches.back());
    return absl::OkStatus();
  }

  absl::Status EndCondition(const results::Condition& condition,
                            const results::RunCounts& /*counts*/) override {
    for (size_t i = 0; i < tallies_.size(); ++i) {
      const stats::Estimate estimate = tallies_[i].estimate();
      if (estimate.n == 0) continue;
      rows_[i][condition.index] = {estimate.n, ToSignificant(estimate.mean),
                                   ToSignificant(estimate.interval.low),
                                   ToSignificant(estimate.interval.high)};
    }
    return absl::OkStatus();
  }

  std::vector<std::string> Views() const {
    std::vector<std::string> views;
    for (const Json::array_t& rows : rows_) {
      views.push_back(JsonText({{"columns", {"n", "mean", "ci_low", "ci_high"}}, {"rows", rows}}));
    }
    return views;
  }

 private:
  const std::vector<std::string>& names_;
  // By measure and condition.
  std::vector<Json::array_t> rows_;
  std::vector<MeasureStatistics> tallies_;
};

class CountReader final : public results::Reader {
 public:
  absl::Status EndCondition(const results::Condition& /*condition*/,
                            const results::RunCounts& found) override {
    counts = found;
    return absl::OkStatus();
  }

  results::RunCounts counts;
};

// The champions' bodies, by replicate.
class BodyReader final : public results::Reader {
 public:
  absl::Status AddBlock(const results::Condition& /*condition*/,
                        const results::StoredBlock& block) override {
    if (block.stretches.empty()) return absl::OkStatus();
    int64_t replicate = block.block.first_replicate();
    for (const v1::EvolutionRecord::Run& run : block.stretches.back().evolution().runs()) {
      if (run.has_best()) bodies[absl::StrCat(replicate)] = BodyRows(run.best().creature().body());
      ++replicate;
    }
    return absl::OkStatus();
  }

  Json bodies = Json::object();
};

// Keeps the rows of one page of runs.csv, though blocks reach beyond it.
class RunsPage final : public JsonTable {
 public:
  RunsPage(size_t skipped_columns, int64_t first) : JsonTable(skipped_columns), first_(first) {}

 private:
  void Keep(Json row) override {
    const int64_t replicate = row.front().get<int64_t>();
    if (replicate >= first_ && replicate < first_ + kRunsPerPage) JsonTable::Keep(std::move(row));
  }

  int64_t first_;
};

// Writes some of one condition's tables, and serves `readers`, from one scan.
absl::Status ReadCondition(const Design& design, const StretchSource& source, int64_t condition,
                           const std::vector<std::pair<Table, results::RowSink*>>& tables,
                           std::vector<results::Reader*> readers) {
  std::vector<std::unique_ptr<results::Reader>> writers;
  for (const auto& [table, sink] : tables) {
    DEME_ASSIGN_OR_RETURN(writers.emplace_back(),
                          results::TableWriter(table, design, *sink, {.live = true}));
    readers.push_back(writers.back().get());
  }
  return results::ReadResults(design, source, readers, {condition, condition + 1});
}

}  // namespace

absl::StatusOr<std::vector<std::string>> MeasureNames(const Design& design) {
  DEME_ASSIGN_OR_RETURN(const v1::Model settings, design.Settings(0));
  std::vector<std::string> names;
  for (const Measure& measure : ModelOf(settings).measures(settings)) names.push_back(measure.name);

  const v1::Experiment& experiment = design.experiment();
  for (const std::string& favourite : {std::string("best_fitness"), experiment.sample().measure(),
                                       experiment.stop_when().measure()}) {
    const auto found = std::ranges::find(names, favourite);
    if (found != names.end()) std::rotate(names.begin(), found, found + 1);
  }
  return names;
}

absl::StatusOr<std::string> ExperimentView(const Design& design) {
  DEME_ASSIGN_OR_RETURN(const std::vector<std::string> measures, MeasureNames(design));
  std::vector<std::string> tables;
  for (const Table table : results::TablesOf(design)) tables.push_back(results::TableName(table));
  return JsonText({{"model", ModelOf(design.experiment()).name},
                   {"conditions", design.conditions()},
                   {"runs", design.TotalRuns()},
                   {"is_sample", design.experiment().has_sample()},
                   {"measures", measures},
                   {"tables", tables},
                   {"yaml", ExperimentYaml(design.experiment())},
                   {"json", ExperimentJson(design.experiment())}});
}

std::string ConditionsView(const Design& design) {
  Json rows = Json::array();
  for (int64_t i = 0; i < ListedConditions(design); ++i) rows.push_back(design.Cells(i));
  return JsonText({{"columns", design.columns()}, {"rows", std::move(rows)}});
}

absl::StatusOr<std::vector<std::string>> MeasureViews(const Design& design,
                                                      const StretchSource& source,
                                                      const std::vector<std::string>& names) {
  MeasureReader reader(names, ListedConditions(design));
  DEME_RETURN_IF_ERROR(
      results::ReadResults(design, source, {&reader}, {0, ListedConditions(design)}));
  return reader.Views();
}

absl::StatusOr<std::string> SensitivityView(const Design& design, const StretchSource& source) {
  JsonTable table(0);
  DEME_RETURN_IF_ERROR(results::WriteTable(Table::kSensitivity, design, source, table));
  return JsonText(table.Table());
}

absl::StatusOr<std::string> ConditionView(const Design& design, const StretchSource& source,
                                          int64_t condition) {
  DEME_ASSIGN_OR_RETURN(const v1::Model settings, design.Settings(condition));
  const size_t skipped = ConditionColumns(design);
  CurveTable summary(skipped, std::max(1, settings.ecosystem().species_size()));
  JsonTable outcomes(skipped);
  ExtinctionTable extinction(skipped);
  std::vector<std::pair<Table, results::RowSink*>> tables = {{Table::kSummary, &summary},
                                                             {Table::kOutcomes, &outcomes}};
  if (settings.has_ecosystem()) tables.emplace_back(Table::kExtinction, &extinction);
  CountReader runs;
  LeaderReader leader;
  DEME_RETURN_IF_ERROR(ReadCondition(design, source, condition, tables, {&runs, &leader}));

  Json view = {{"cells", design.Cells(condition)},
               {"columns", design.columns()},
               {"replicates", design.Replicates(condition)},
               {"runs",
                {{"counted", runs.counts.counted},
                 {"done", runs.counts.done},
                 {"partial", runs.counts.partial},
                 {"failed", runs.counts.failed}}},
               {"summary", summary.Whole()},
               {"outcomes", outcomes.Table()}};
  if (settings.has_ecosystem()) {
    view["ecosystem"] = EcosystemSettings(settings.ecosystem());
    view["extinction"] = extinction.Curves();
  } else {
    view["evolution"] = EvolutionSettings(settings.evolution());
    view["recent"] = summary.Recent();
    view["best_replicate"] = leader.replicate() ? Json(*leader.replicate()) : Json();
  }
  return JsonText(view);
}

absl::StatusOr<std::string> RunsView(const Design& design, const StretchSource& source,
                                     int64_t condition, int64_t first_replicate) {
  RunsPage page(ConditionColumns(design), first_replicate);
  BodyReader champions;
  const SomeReplicates some(source, first_replicate, first_replicate + kRunsPerPage);
  DEME_RETURN_IF_ERROR(
      ReadCondition(design, some, condition, {{Table::kRuns, &page}}, {&champions}));
  Json view = page.Table();
  view["page_size"] = kRunsPerPage;
  view["bodies"] = std::move(champions.bodies);
  return JsonText(view);
}

}  // namespace deme::views
