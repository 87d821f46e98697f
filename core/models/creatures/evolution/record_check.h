#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/population/schedule.h"
#include "deme/v1/task.pb.h"

namespace deme::evolution {

// See `Simulator::CheckRecord`.
absl::Status CheckRecord(const v1::Evolution& settings, const population::Schedule& schedule,
                         const v1::Record& record, const v1::Stretch& stretch);

// The same for what a run's finals have found out about a champion.
absl::Status CheckFindings(const v1::EvolutionRecord::Champion& champion,
                           const v1::Evolution& settings);

}  // namespace deme::evolution
