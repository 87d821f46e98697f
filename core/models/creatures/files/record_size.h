#pragma once

#include <optional>

#include "core/experiment/fault.h"
#include "deme/v1/experiment.pb.h"

namespace deme::evolution {

// Refuses valid settings whose creatures would take too much of a coordinator's memory: those that
// a run holds, and those that its results list, which tables and views read whole.
std::optional<Fault> FaultOfRecordSize(const v1::Evolution& settings, const v1::Record& record);

}  // namespace deme::evolution
