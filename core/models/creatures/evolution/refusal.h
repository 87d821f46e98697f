#pragma once

#include "core/base/status.h"

namespace deme::evolution {

// INVALID_ARGUMENT, with a message made of `parts`.
template <typename... Parts>
absl::Status Refusal(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

}  // namespace deme::evolution
