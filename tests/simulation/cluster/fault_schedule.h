#pragma once

#include <cstdint>

#include "core/base/status.h"

namespace deme::simulation {

// Drives a cluster through the faults and changes of mind that `seed` decides, then lets it heal.
// Fails unless every job then ends, with each of its runs counted exactly once.
absl::Status RunFaultSchedule(uint64_t seed);

}  // namespace deme::simulation
