#pragma once

#include <cstdint>
#include <string>

#include "core/base/status.h"

namespace deme::cli {

// "12 ms", "4.2 s", "3 min 20 s", "2 h 05 min", "3 d 4 h".
std::string DurationText(double seconds);
// "640 B", "1.2 MB".
std::string BytesText(double bytes);
// "2031-04-09 17:05", or with the seconds, in the local zone. Empty for 0.
std::string TimeText(double unix_seconds, bool with_seconds = false);
// "42%", and "0%" of nothing.
std::string PercentText(double part, double whole);
// "1,234,567".
std::string CountText(int64_t count);

// Where runs may end at either of two limits, progress is a share and no count of anything.
inline bool IsCountable(const std::string& unit) { return unit != "parts"; }

// Seconds, from such as "90", "250ms", "10m", "1h30m" or "2d". An error names `flag`.
absl::StatusOr<double> ParseDuration(const std::string& text, const std::string& flag);

}  // namespace deme::cli
