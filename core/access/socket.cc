#include "core/access/socket.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "absl/time/time.h"

namespace deme {

absl::StatusOr<int> ConnectSocket(const Address& address, std::chrono::milliseconds limit) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found) !=
      0) {
    return absl::UnavailableError("the name is unknown");
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> candidates(found, freeaddrinfo);
  const timeval patience = absl::ToTimeval(absl::FromChrono(limit));
  int error = 0;
  for (const addrinfo* at = found; at != nullptr; at = at->ai_next) {
    const int descriptor = socket(at->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor >= 0) {
      setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
      setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
      if (connect(descriptor, at->ai_addr, at->ai_addrlen) == 0) return descriptor;
    }
    if (error != ECONNREFUSED) error = errno;
    if (descriptor >= 0) close(descriptor);
  }
  if (error == ECONNREFUSED) return absl::UnavailableError("nothing listens there");
  return absl::UnavailableError(
      std::generic_category().message(error == EINPROGRESS ? ETIMEDOUT : error));
}

}  // namespace deme
