#pragma once

// Numbers for people to read. A missing one is "-".

#include <string>

#include "core/stats/estimate.h"
#include "deme/v1/experiment.pb.h"

namespace deme::results {

// To about four significant digits.
std::string RoundedText(double value);
// With more if that is needed to show a ten-thousandth of the `range` that it was chosen from.
std::string RoundedText(double value, double range);
// That range, of a key that is sampled or searched or of one of its numbers. Otherwise 0.
double FactorRange(const v1::Experiment& experiment, const std::string& key);
// "1.5 to 2.25".
std::string IntervalText(const stats::Interval& interval);

// A share: "12.5%", and "10.1% to 15%".
std::string PercentText(double share);
std::string PercentIntervalText(const stats::Interval& interval);

}  // namespace deme::results
