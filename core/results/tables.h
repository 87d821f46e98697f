#pragma once

// docs/results.md describes the tables. All but `sensitivity` start with `condition` and
// `Design::columns`.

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

// Rises whenever equal results would give other bytes in a result folder. Earlier layouts can still
// be written, to verify their folders.
//   2  conditions.csv also lists the conditions that have no results yet. Evolution's runs.csv
//      and series.csv have steps, diversity and the champion's body.
//   3  Evolution has summary_by_steps.csv, and further columns.
inline constexpr int kTablesVersion = 3;

struct TableOptions {
  // For watching a job: `summary` takes each step from all runs that have reached it, finished or
  // not, so `n` falls along the curve.
  bool live = false;
  // If set, `summary` has only this many evenly spaced steps, and the last.
  int64_t most_steps = 0;
  // If set, `summary` reaches only this many steps back from the last.
  int64_t recent_steps = 0;
  // About how many rows a writer keeps in memory. It never changes a table.
  int64_t held_rows = int64_t{1} << 17;
  int version = kTablesVersion;
};

struct TableContext {
  const Design& design;
  RowSink& sink;
  TableOptions options;
};

struct Table {
  // Such as "runs"; its file is that with ".csv".
  std::string name;
  std::unique_ptr<Reader> (*writer)(const TableContext&) = nullptr;
  // Whether its rows multiply with the runs of a condition, and with their steps.
  bool by_run = false;
  bool by_step = false;
  // Whether this job has it.
  bool present = true;
  // The first layout that has it.
  int since_version = 1;
};

template <typename Writer>
std::unique_ptr<Reader> MakeWriter(const TableContext& context) {
  return std::make_unique<Writer>(context);
}

// The tables that a job of this design has, and those that any job of its model can have.
std::vector<Table> TablesOf(const Design& design, int version = kTablesVersion);
std::vector<Table> PossibleTables(const Design& design);

// A reader that writes the table `name` to `sink`. It keeps a reference to both `design` and
// `sink`. A table that the job does not have gives NOT_FOUND.
absl::StatusOr<std::unique_ptr<Reader>> TableWriter(const std::string& name, const Design& design,
                                                    RowSink& sink, TableOptions options = {});

// One table from a scan of its own. For several, give their writers to one `ReadResults`.
absl::Status WriteTable(const std::string& name, const Design& design, const StretchSource& source,
                        RowSink& sink, TableOptions options = {});

}  // namespace deme::results
