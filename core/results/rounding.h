#pragma once

// Numbers for people to read. A missing one is "-".

#include <string>

#include "core/stats/estimate.h"

namespace deme::results {

// To about four significant digits.
std::string RoundedText(double value);
// "1.5 to 2.25".
std::string IntervalText(const stats::Interval& interval);

// A share: "12.5%", and "10.1% to 15%".
std::string PercentText(double share);
std::string PercentIntervalText(const stats::Interval& interval);

}  // namespace deme::results
