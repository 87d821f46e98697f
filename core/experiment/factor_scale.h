#pragma once

// How the unit interval lies along a factor's range, in samples and searches alike.

#include "deme/v1/experiment.pb.h"

namespace deme {

// A whole number gets the part that lies between it and the next, so the ends are no rarer than
// their neighbours. Choices get equal parts, and their value is their place in the list.
double ValueInRange(double unit, const v1::Sample::Factor& range, bool is_whole);
// 0 for `from`, and 1 for `to`.
double PlaceInRange(double value, const v1::Sample::Factor& range);
// The least part that a whole number or a choice gets.
double NarrowestCell(const v1::Sample::Factor& range);

}  // namespace deme
