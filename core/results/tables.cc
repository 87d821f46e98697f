#include "core/results/tables.h"

#include "core/results/cost_table.h"
#include "core/results/reporting.h"
#include "core/results/sensitivity_table.h"

namespace deme::results {

std::vector<Table> PossibleTables(const Design& design) {
  std::vector<Table> tables = design.model().reporting.Tables(design.experiment());
  if (design.model().reporting.Costs() != nullptr)
    tables.push_back({.name = kCostTableName, .writer = MakeWriter<CostTable>, .since_version = 3});
  tables.push_back({.name = "sensitivity",
                    .writer = MakeWriter<SensitivityTable>,
                    .present = HasSensitivity(design)});
  return tables;
}

std::vector<Table> TablesOf(const Design& design, int version) {
  std::vector<Table> tables = PossibleTables(design);
  std::erase_if(
      tables, [&](const Table& table) { return !table.present || table.since_version > version; });
  return tables;
}

absl::StatusOr<std::unique_ptr<Reader>> TableWriter(const std::string& name, const Design& design,
                                                    RowSink& sink, TableOptions options) {
  for (const Table& table : TablesOf(design)) {
    if (table.name == name) return table.writer({design, sink, options});
  }
  return absl::NotFoundError(absl::StrCat("this job has no table `", name, "`"));
}

absl::Status WriteTable(const std::string& name, const Design& design, const StretchSource& source,
                        RowSink& sink, TableOptions options) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Reader> writer,
                        TableWriter(name, design, sink, options));
  return ReadResults(design, source, {writer.get()});
}

}  // namespace deme::results
