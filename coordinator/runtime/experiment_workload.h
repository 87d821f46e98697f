#pragma once

#include <memory>

#include "coordinator/scheduling/workload.h"

namespace deme {

// Checks the experiment in full, and presents its design and models to the scheduler.
absl::StatusOr<std::shared_ptr<const Workload>> MakeWorkload(const v1::Experiment& experiment);

}  // namespace deme
