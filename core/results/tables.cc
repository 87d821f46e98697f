#include "core/results/tables.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "core/models/creatures/results/tables.h"
#include "core/models/ecosystem/results/tables.h"
#include "core/results/outcome_tables.h"
#include "core/results/sensitivity_table.h"

namespace deme::results {
namespace {

using WriterMaker = std::unique_ptr<Reader> (*)(const TableContext&);

struct TableKind {
  Table table;
  const char* name;
  WriterMaker for_ecosystem;
  WriterMaker for_evolution;
};

constexpr std::array<TableKind, 9> kKinds = {{
    {Table::kRuns, "runs", EcosystemRunsWriter, EvolutionRunsWriter},
    {Table::kSeries, "series", EcosystemSeriesWriter, EvolutionSeriesWriter},
    {Table::kSummary, "summary", EcosystemSummaryWriter, EvolutionSummaryWriter},
    {Table::kConditions, "conditions", ConditionsWriter, ConditionsWriter},
    {Table::kOutcomes, "outcomes", OutcomesWriter, OutcomesWriter},
    {Table::kExtinction, "extinction", ExtinctionWriter, nullptr},
    {Table::kLineage, "lineage", nullptr, LineageWriter},
    {Table::kArchive, "archive", nullptr, ArchiveWriter},
    {Table::kSensitivity, "sensitivity", SensitivityWriter, SensitivityWriter},
}};

const TableKind& KindOf(Table table) {
  return *std::ranges::find(kKinds, table, &TableKind::table);
}

// Judged by the values that occur, since the conditions may be too many to look at.
bool MayUseMapElites(const v1::Experiment& experiment) {
  const auto names_it = [](const std::string& json) {
    return absl::StrContains(json, "\"map_elites\"");
  };
  const auto sweeps_it = [&](const v1::Axis& axis) {
    return std::ranges::any_of(axis.values(), names_it);
  };
  const auto sets_it = [&](const v1::NamedCondition& condition) {
    return std::ranges::any_of(condition.settings(), names_it, &v1::Setting::value);
  };
  return experiment.evolution().algorithm() == v1::Evolution::MAP_ELITES ||
         std::ranges::any_of(experiment.sweep(), sweeps_it) ||
         std::ranges::any_of(experiment.conditions(), sets_it);
}

// Null if the job does not have the table.
WriterMaker MakerOf(Table table, const v1::Experiment& experiment, TableOptions options) {
  if (table == Table::kSeries && !experiment.record().series() &&
      !(options.live && experiment.has_evolution())) {
    return nullptr;
  }
  if (table == Table::kArchive && !MayUseMapElites(experiment)) return nullptr;
  if (table == Table::kSensitivity && experiment.sample().method() == v1::Sample::LATIN_HYPERCUBE) {
    return nullptr;
  }
  return experiment.has_ecosystem() ? KindOf(table).for_ecosystem : KindOf(table).for_evolution;
}

}  // namespace

std::string TableName(Table table) { return KindOf(table).name; }

std::vector<Table> AllTables() {
  std::vector<Table> tables;
  for (const TableKind& kind : kKinds) tables.push_back(kind.table);
  return tables;
}

std::vector<Table> TablesOf(const Design& design) {
  std::vector<Table> tables = AllTables();
  std::erase_if(tables,
                [&](Table table) { return MakerOf(table, design.experiment(), {}) == nullptr; });
  return tables;
}

absl::StatusOr<std::unique_ptr<Reader>> TableWriter(Table table, const Design& design,
                                                    RowSink& sink, TableOptions options) {
  const WriterMaker make = MakerOf(table, design.experiment(), options);
  if (make == nullptr) {
    return absl::NotFoundError(absl::StrCat("this job has no table `", TableName(table), "`"));
  }
  return make({design, sink, options});
}

absl::Status WriteTable(Table table, const Design& design, const StretchSource& source,
                        RowSink& sink, ConditionRange range, TableOptions options) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Reader> writer,
                        TableWriter(table, design, sink, options));
  return ReadResults(design, source, {writer.get()}, range);
}

}  // namespace deme::results
