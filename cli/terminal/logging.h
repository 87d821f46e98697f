#pragma once

#include <string>

#include "core/base/status.h"

namespace deme::cli {

// Sends spdlog's messages of `level` and above to standard error, one line each, as text or JSON.
absl::Status ConfigureLogging(const std::string& level, bool json);

// Tells why the program ends: in the log if that is JSON, and otherwise as a plain line.
void ReportFailure(const std::string& message);

}  // namespace deme::cli
