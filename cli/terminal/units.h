#pragma once

#include <cstdint>
#include <string>

#include "core/base/status.h"

namespace deme::cli {

// "12 ms", "4.2 s", "3 min 20 s", "2 h 05 min", "3 d 4 h".
std::string DurationText(double seconds);
// "640 B", "1.2 MB".
std::string BytesText(double bytes);
// "1,234,567".
std::string CountText(int64_t count);

// Seconds, from such as "90", "250ms", "10m" or "1h30m". An error names `flag`.
absl::StatusOr<double> ParseDuration(const std::string& text, const std::string& flag);

}  // namespace deme::cli
