#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/reader.h"
#include "core/results/table.h"

namespace deme::results {

// docs/results.md describes the columns. All tables but `kSensitivity` start with `condition` and
// `Design::columns`.
enum class Table : uint8_t {
  kRuns,         // A row per run.
  kSeries,       // Per run and step, and per species.
  kSummary,      // Per step and species, across replicates.
  kConditions,   // Counts of runs per condition.
  kOutcomes,     // Per measure, across replicates.
  kExtinction,   // Kaplan-Meier curves.
  kLineage,      // The bodies that led to each run's champion.
  kArchive,      // The cells of each MAP-Elites archive.
  kSensitivity,  // Morris or Sobol indices, a row per factor.
};

// Such as "runs"; its file is that with ".csv".
std::string TableName(Table table);

std::vector<Table> AllTables();
// The tables that a job of this design has.
std::vector<Table> TablesOf(const Design& design);

struct TableOptions {
  // For watching a job: `kSummary` takes each step from all runs that have reached it, finished or
  // not, so `n` falls along the curve. An evolution has `kSeries` even without `record.series`.
  bool live = false;
};

// A reader that writes `table` to `sink`. It keeps a reference to both `design` and `sink`. A table
// that the job does not have gives NOT_FOUND.
absl::StatusOr<std::unique_ptr<Reader>> TableWriter(Table table, const Design& design,
                                                    RowSink& sink, TableOptions options = {});

// One table from a scan of its own. For several, give their writers to one `ReadResults`.
absl::Status WriteTable(Table table, const Design& design, const StretchSource& source,
                        RowSink& sink, ConditionRange range = {}, TableOptions options = {});

}  // namespace deme::results
