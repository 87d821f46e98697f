#include "core/experiment/factor_scale.h"

#include <algorithm>
#include <cmath>

#include "core/math/elementary.h"
#include "core/math/exponential.h"

namespace deme {
namespace {

bool IsLog(const v1::Sample::Factor& range) { return range.scale() == v1::Sample::Factor::LOG; }

double Distance(double from, double to, const v1::Sample::Factor& range) {
  return IsLog(range) ? Logarithm(to / from) : to - from;
}

}  // namespace

double ValueInRange(double unit, const v1::Sample::Factor& range, bool is_whole) {
  if (const int choices = range.choices().values_size(); choices > 0) {
    return std::min(std::floor(unit * choices), choices - 1.0);
  }
  if (unit == 1) return range.to();
  const double along = unit * Distance(range.from(), range.to() + (is_whole ? 1 : 0), range);
  if (!IsLog(range))
    return std::min(range.from() + (is_whole ? std::floor(along) : along), range.to());
  const double value = range.from() * Exponential(along);
  return std::min(is_whole ? std::floor(value) : value, range.to());
}

double PlaceInRange(double value, const v1::Sample::Factor& range) {
  return Distance(range.from(), value, range) / Distance(range.from(), range.to(), range);
}

double NarrowestCell(const v1::Sample::Factor& range) {
  if (range.has_choices()) return 1.0 / range.choices().values_size();
  return Distance(range.to(), range.to() + 1, range) /
         Distance(range.from(), range.to() + 1, range);
}

}  // namespace deme
