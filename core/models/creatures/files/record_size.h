#pragma once

#include <optional>

#include "core/experiment/fault.h"
#include "deme/v1/experiment.pb.h"

namespace deme::evolution {

// Refuses valid settings whose archive and listed population are too large for a run's results,
// which every table and view reads whole.
std::optional<Fault> FaultOfRecordSize(const v1::Evolution& settings, const v1::Record& record);

}  // namespace deme::evolution
