#pragma once

#include <functional>
#include <string>

#include "absl/time/time.h"
#include "core/base/status.h"

namespace deme {

// `text` with control characters and invalid UTF-8 spelt out, so that it cannot drive a terminal.
std::string Harmless(const std::string& text);

// Messages quote names that came over the network, so no form lets them through as they are.
using LogForm =
    std::function<std::string(absl::Time, const std::string& level, const std::string& message)>;
std::string PlainLogLine(absl::Time time, const std::string& level, const std::string& message);

// Sends spdlog's messages of `level` and above to standard error, one line each.
absl::Status StartLog(const std::string& level, LogForm form = PlainLogLine);

}  // namespace deme
