#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/reader.h"

namespace deme::results {

// A job's outcome in a few lines, for people. Its texts may hold users' names.
struct Overview {
  // A table of rounded numbers, usually by condition. It has no rows until a first replicate is
  // done.
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  // Sentences to show under it: conditions left out, failed runs, the model's caveats.
  std::vector<std::string> notes;

  int64_t done_runs = 0;
  int64_t partial_runs = 0;
  int64_t failed_runs = 0;
  // 64 hexadecimal digits; empty unless every run is done.
  std::string digest;
};

// A reader that fills in `overview`. It keeps a reference to both arguments.
std::unique_ptr<Reader> OverviewWriter(const Design& design, Overview& overview);

// The same from a scan of its own.
absl::StatusOr<Overview> MakeOverview(const Design& design, const StretchSource& source);

}  // namespace deme::results
