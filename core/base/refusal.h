#pragma once

#include "core/base/status.h"

namespace deme {

// INVALID_ARGUMENT, with a message made of `parts`.
template <typename... Parts>
absl::Status Refusal(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// What a computation gives once `Watch::Pulse` is false.
inline absl::Status Cancelled() { return absl::CancelledError("the task is no longer wanted"); }

}  // namespace deme
