#pragma once

#include "core/base/status.h"
#include "deme/v1/task.pb.h"

namespace deme {

// `Simulator::CheckRecord` for an ecosystem.
absl::Status CheckEcosystemRecord(const v1::Ecosystem& settings, const v1::Record& record,
                                  const v1::Stretch& stretch);

}  // namespace deme
