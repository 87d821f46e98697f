#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/results/table.h"

namespace deme::cli {

// Takes the next whole lines of a result.
using Writer = std::function<absl::Status(std::string_view)>;

// Lets `produce` write to standard output or, unless `out` is empty, to that new file, which
// appears whole or not at all. A reader of standard output that has seen enough stops it without an
// error.
absl::Status WriteTo(const std::string& out,
                     const std::function<absl::Status(const Writer&)>& produce);

// The same for a table, as CSV.
absl::Status WriteCsvTo(const std::string& out,
                        const std::function<absl::Status(results::RowSink&)>& produce);

}  // namespace deme::cli
