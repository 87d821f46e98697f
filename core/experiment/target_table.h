#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "deme/v1/experiment.pb.h"

namespace deme::input {

// What an experiment says of its target's table. A column goes by its heading or its number.
struct TableHints {
  // Empty if it is to be found.
  std::string time_column;
  // Empty for all the others.
  std::vector<std::string> columns;
  // More words and numbers for a gap.
  std::vector<std::string> missing;
  bool has_start = false;
};

// Reads a table as it is published. Each series is named like its column, as the hints call that.
absl::StatusOr<v1::Target> ReadTargetTable(const std::string& bytes, const Place& file,
                                           const TableHints& hints);

}  // namespace deme::input
