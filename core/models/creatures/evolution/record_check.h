#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "deme/v1/task.pb.h"

namespace deme::evolution {

// See `Simulator::CheckRecord`.
absl::Status CheckRecord(const v1::Evolution& settings, int64_t record_every,
                         const v1::Stretch& stretch);

}  // namespace deme::evolution
