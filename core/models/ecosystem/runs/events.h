#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/models/ecosystem/simulation/calendar.h"
#include "deme/v1/ecosystem.pb.h"

namespace deme {

// Whether any event has `every`, `remove` or `remove_share`.
bool RepeatsOrRemoves(const v1::Ecosystem& settings);

// Takes any settings, and passes over what `CheckedCalendarOf` would refuse.
ecosystem::Calendar CalendarOf(const v1::Ecosystem& settings);

// The answer does not depend on `days`, so a run that is accepted can be made longer.
absl::StatusOr<ecosystem::Calendar> CheckedCalendarOf(const v1::Ecosystem& settings);

}  // namespace deme
