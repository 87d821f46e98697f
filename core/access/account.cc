#include "core/access/account.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <optional>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "core/access/socket.h"

namespace deme {
namespace {

constexpr uint32_t kLoopbackInterface = 1;

absl::Status CannotTell(const std::string& cause) {
  return absl::PermissionDeniedError(
      absl::StrCat("deme cannot tell this machine's accounts apart (", cause,
                   "), so it needs --credentials FILE, or --insecure if you trust them all"));
}

// A user namespace shows every account that it does not map under one id.
bool SharesIdWithStrangers() {
  uid_t unmapped = 65534;
  std::ifstream("/proc/sys/kernel/overflowuid") >> unmapped;
  uint64_t inside = 0;
  uint64_t outside = 0;
  uint64_t count = 0;
  std::ifstream("/proc/self/uid_map") >> inside >> outside >> count;
  return geteuid() == unmapped && count != UINT32_MAX;
}

// The TCP socket at `own` that is connected to `other`, or else the one that listens there, as
// sock_diag(7) describes it. It finds IPv6 sockets with mapped addresses under either spelling.
absl::StatusOr<std::optional<inet_diag_msg>> FindSocket(const Address& own, const Address& other) {
  static const bool is_ambiguous = SharesIdWithStrangers();
  if (is_ambiguous) return CannotTell("its user namespace shows them as this one");

  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } question = {};
  question.header = {sizeof(question), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST};
  inet_diag_req_v2& body = question.body;
  body.sdiag_family = own.host.find(':') == std::string::npos ? AF_INET : AF_INET6;
  body.sdiag_protocol = IPPROTO_TCP;
  body.id = {.idiag_sport = htons(own.port),
             .idiag_dport = htons(other.port),
             .idiag_if = kLoopbackInterface,
             .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
  if (inet_pton(body.sdiag_family, own.host.c_str(), body.id.idiag_src) != 1 ||
      inet_pton(body.sdiag_family, other.host.c_str(), body.id.idiag_dst) != 1) {
    return std::nullopt;
  }

  struct {
    nlmsghdr header;
    union {
      inet_diag_msg found;
      nlmsgerr refusal;
    };
  } answer = {};
  const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  const bool answered = kernel >= 0 && send(kernel, &question, sizeof(question), 0) > 0 &&
                        recv(kernel, &answer, sizeof(answer), MSG_DONTWAIT) > 0;
  const int error = answered ? -answer.refusal.error : errno;
  if (kernel >= 0) close(kernel);
  if (answered && answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY) return answer.found;
  if (answered && error == ENOENT) return std::nullopt;
  return CannotTell("sock_diag: " + std::generic_category().message(error));
}

// One that is closed or not yet accepted has no file, and may show as root's.
bool IsHeld(const inet_diag_msg& found) { return found.idiag_inode != 0; }

// Empty if the socket has no such end.
Address EndOf(int descriptor, int (*ask)(int, sockaddr*, socklen_t*)) {
  sockaddr_in6 end = {};
  socklen_t size = sizeof(end);
  char host[NI_MAXHOST] = {};
  auto* plain = reinterpret_cast<sockaddr*>(&end);
  if (ask(descriptor, plain, &size) == 0) {
    getnameinfo(plain, size, host, sizeof(host), nullptr, 0, NI_NUMERICHOST);
  }
  // Both families have the port in this place.
  return {host, ntohs(end.sin6_port)};
}

}  // namespace

absl::Status CheckAccountsAreKnown() {
  // A kernel without the module for TCP finds nothing, so it is asked about a socket that is there.
  const int sample = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const absl::Cleanup closer = [sample] { close(sample); };
  const sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (bind(sample, reinterpret_cast<const sockaddr*>(&loopback), sizeof(loopback)) != 0 ||
      listen(sample, 0) != 0) {
    return CannotTell("loopback: " + std::generic_category().message(errno));
  }
  DEME_ASSIGN_OR_RETURN(const auto found, FindSocket(EndOf(sample, getsockname), {}));
  return found ? absl::OkStatus() : CannotTell("the kernel lacks tcp_diag");
}

absl::Status CheckOwnPeer(const Address& local, const Address& peer) {
  DEME_ASSIGN_OR_RETURN(const auto found, FindSocket(peer, local));
  if (found && IsHeld(*found) && found->idiag_state != TCP_LISTEN &&
      found->idiag_uid == geteuid()) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      "this deme serves only the account that started it; to share it, start it with "
      "--credentials");
}

absl::StatusOr<int> ConnectToOwnAccount(const Address& address, std::chrono::milliseconds limit) {
  DEME_ASSIGN_OR_RETURN(const int descriptor, ConnectSocket(address, limit));
  absl::Cleanup closer = [descriptor] { close(descriptor); };
  const Address server = EndOf(descriptor, getpeername);
  // The listener answers for a connection until it is accepted. It is looked up first, since one
  // that had gone by then has either accepted the connection or ended it.
  DEME_ASSIGN_OR_RETURN(const auto listener, FindSocket(server, {server.host, 0}));
  const Address client = EndOf(descriptor, getsockname);
  DEME_ASSIGN_OR_RETURN(auto far_end, FindSocket(server, client));
  // One that is accepted while it is being described can have a file and yet show as root's.
  if (far_end && IsHeld(*far_end) && far_end->idiag_uid != geteuid()) {
    DEME_ASSIGN_OR_RETURN(far_end, FindSocket(server, client));
  }
  if (!listener || !far_end) {
    DEME_RETURN_IF_ERROR(CheckAccountsAreKnown());
    return absl::UnavailableError("no process of this machine listens there");
  }
  if (listener->idiag_uid != geteuid() || (IsHeld(*far_end) && far_end->idiag_uid != geteuid())) {
    return absl::PermissionDeniedError(
        absl::StrCat("what listens at ", address.Text(), " belongs to another account (user id ",
                     listener->idiag_uid,
                     "); give --credentials FILE for a shared cluster, or --coordinator HOST:PORT "
                     "for your own"));
  }
  std::move(closer).Cancel();
  return descriptor;
}

}  // namespace deme
