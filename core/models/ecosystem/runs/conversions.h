#pragma once

#include "core/base/status.h"
#include "core/models/ecosystem/simulation/field.h"
#include "core/models/ecosystem/simulation/rules.h"
#include "deme/v1/ecosystem.pb.h"

namespace deme {

// Checks the rules that span keys. A message starts with the dotted key at fault and ": ".
absl::StatusOr<ecosystem::Rules> RulesOf(const v1::Ecosystem& settings);

// How the attempt at `day` ended: OK, CANCELLED, or OUT_OF_RANGE for a limit.
absl::Status StatusOf(ecosystem::DayEnd end, int64_t day);

}  // namespace deme
