#pragma once

#include "core/base/status.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// The rules that span keys. The message starts with the dotted key at fault.
absl::Status CheckSettings(const v1::Evolution& settings);

}  // namespace deme::evolution
