#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/population/schedule.h"
#include "deme/v1/task.pb.h"

namespace deme::evolution {

// See `Simulator::CheckRecord`.
absl::Status CheckRecord(const v1::Evolution& settings, const population::Schedule& schedule,
                         int64_t record_every, const v1::Stretch& stretch);

}  // namespace deme::evolution
