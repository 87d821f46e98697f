#pragma once

#include <memory>

#include "core/results/table_writer.h"

namespace deme::results {

// Requires a Morris or Sobol sample.
std::unique_ptr<Reader> SensitivityWriter(const TableContext& context);

}  // namespace deme::results
