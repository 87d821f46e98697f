#pragma once

#include <chrono>

#include "core/access/address.h"

namespace deme {

// A blocking TCP socket, which the caller closes. Connecting, and each later read or write, may
// take up to `limit`. An error is UNAVAILABLE, and its message is only the cause.
absl::StatusOr<int> ConnectSocket(const Address& address, std::chrono::milliseconds limit);

}  // namespace deme
