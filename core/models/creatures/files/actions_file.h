#pragma once

#include <string>

#include "core/base/status.h"
#include "core/models/creatures/evolution/trial.h"

namespace deme {

// A .npy array or a table of text, with a row for each step and a column for each muscle.
absl::StatusOr<evolution::Actions> ReadActions(const std::string& bytes,
                                               const std::string& file_name, int muscles);

}  // namespace deme
