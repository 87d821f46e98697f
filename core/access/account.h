#pragma once

// Without credentials, both ends of a connection must belong to one account of this machine. Linux
// says who owns a socket, so that takes no secret. Root counts as any other account, since its
// proxies pass on everybody's connections.

#include <chrono>

#include "core/access/credentials.h"

namespace deme {

inline bool IsForOneAccount(const Access& access) {
  return !access.credentials && !access.insecure;
}

// PERMISSION_DENIED, with the remedy, where this process cannot tell its account from others.
absl::Status CheckAccountsAreKnown();

// For a server: PERMISSION_DENIED unless a process of this account holds the far end of the
// connection from `peer` to `local`. Both have IP addresses.
absl::Status CheckOwnPeer(const Address& local, const Address& peer);

// As `ConnectSocket`, but PERMISSION_DENIED if another account listens there.
absl::StatusOr<int> ConnectToOwnAccount(const Address& address, std::chrono::milliseconds limit);

}  // namespace deme
