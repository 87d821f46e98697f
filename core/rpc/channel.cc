#include "core/rpc/channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/create_channel_posix.h>
#include <grpcpp/security/credentials.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "absl/strings/match.h"
#include "core/access/account.h"
#include "core/access/tls.h"
#include "core/base/unicode.h"
#include "core/rpc/fragments.h"

namespace deme::rpc {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kGlance{250};
// Between two looks at whether a connection is still wanted.
constexpr milliseconds kLookInterval{50};
constexpr int kPingIntervalMs = 3000;

// gRPC's own resolver skips the system's name services, such as mDNS and LDAP. The environment is
// the only place to choose another, and it is read when gRPC starts.
[[maybe_unused]] const int kSystemResolver = setenv("GRPC_DNS_RESOLVER", "native", /*replace=*/0);

milliseconds LimitOf(Attempt attempt) {
  return milliseconds(attempt == Attempt::kShort ? 3000 : 10000);
}

grpc::ChannelArguments ArgumentsFor(Attempt attempt, double ping_seconds) {
  const int ping_timeout_ms = static_cast<int>(1000 * ping_seconds);
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Despite its name, this is how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, static_cast<int>(LimitOf(attempt).count()));
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, ping_timeout_ms);
  // Newer gRPC waits for a ping's answer by this setting instead.
  arguments.SetInt("grpc.http2.ping_timeout_ms", ping_timeout_ms);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A web proxy named in the environment would be used even for loopback.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetMaxReceiveMessageSize(kMaxRequestBytes);
  return arguments;
}

// Calls on it fail at once, and `Explain` then finds out why there was no other.
std::shared_ptr<grpc::Channel> DeadEnd() {
  return grpc::CreateCustomChannel("unix:/dev/null", grpc::InsecureChannelCredentials(),
                                   ArgumentsFor(Attempt::kShort, kPingSeconds));
}

// A gRPC server speaks first, unless it is secured.
bool Greets(int descriptor, milliseconds limit) {
  pollfd watched = {descriptor, POLLIN};
  char first = 0;
  return poll(&watched, 1, static_cast<int>(limit.count())) == 1 &&
         recv(descriptor, &first, 1, MSG_PEEK) == 1;
}

// Whether it has come about within the limit. `await` waits for at most `kLookInterval`.
bool AwaitWhileWanted(milliseconds limit, const std::function<bool()>& is_wanted,
                      const std::function<bool()>& await) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (is_wanted() && std::chrono::steady_clock::now() < deadline) {
    if (await()) return true;
  }
  return false;
}

bool GreetsLate(int descriptor, milliseconds limit, const std::function<bool()>& is_wanted) {
  const auto stirs = [descriptor] {
    pollfd watched = {descriptor, POLLIN};
    return poll(&watched, 1, static_cast<int>(kLookInterval.count())) == 1;
  };
  return AwaitWhileWanted(limit, is_wanted, stirs) && Greets(descriptor, kGlance);
}

// A channel that gRPC opens could connect again by itself, to whoever has the port by then. This
// one takes over a socket whose far end has been checked, and ends with it. With `is_wanted` it
// waits for a coordinator that is slow to answer, which is otherwise left to the channel's pings.
Line DialOwnAccount(const Address& address, Attempt attempt, double ping_seconds,
                    const std::function<bool()>& is_wanted = {}) {
  const absl::StatusOr<int> descriptor = ConnectToOwnAccount(address, LimitOf(attempt));
  if (!descriptor.ok()) return {DeadEnd()};
  if (!Greets(*descriptor, kGlance) &&
      (!DiagnoseHandshake(address, {}).ok() ||
       (is_wanted && !GreetsLate(*descriptor, LimitOf(attempt), is_wanted)))) {
    close(*descriptor);
    return {DeadEnd()};
  }
  const int yes = 1;
  setsockopt(*descriptor, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes));
  return {grpc::CreateCustomInsecureChannelFromFd(address.Text(), *descriptor,
                                                  ArgumentsFor(attempt, ping_seconds)),
          true};
}

absl::Status Unreachable(const Address& address, const std::string& cause) {
  return absl::UnavailableError(
      absl::StrCat("cannot reach the coordinator at ", address.Text(), ": ", cause));
}

absl::Status TooSlow(const Address& address) {
  return absl::DeadlineExceededError(
      absl::StrCat("the coordinator at ", address.Text(), " does not answer in time"));
}

absl::Status ExplainDeadEnd(const Address& address) {
  const absl::StatusOr<int> descriptor = ConnectToOwnAccount(address, kGlance);
  if (absl::IsPermissionDenied(descriptor.status())) return descriptor.status();
  if (!descriptor.ok()) return Unreachable(address, MessageOf(descriptor.status()));
  const bool greets = Greets(*descriptor, kGlance);
  close(*descriptor);
  if (greets) return Unreachable(address, "it was not ready");
  DEME_RETURN_IF_ERROR(DiagnoseHandshake(address, {}));
  return TooSlow(address);
}

}  // namespace

std::shared_ptr<grpc::Channel> Dial(const Address& address, const Access& access, Attempt attempt,
                                    double ping_seconds) {
  if (IsForOneAccount(access)) return DialOwnAccount(address, attempt, ping_seconds).channel;
  grpc::ChannelArguments arguments = ArgumentsFor(attempt, ping_seconds);
  std::shared_ptr<grpc::ChannelCredentials> security = grpc::InsecureChannelCredentials();
  if (access.credentials) {
    security = grpc::SslCredentials({.pem_root_certs = access.credentials->authority});
    arguments.SetSslTargetNameOverride(kCoordinatorTlsName);
  }
  return grpc::CreateCustomChannel("dns:///" + address.Text(), security, arguments);
}

Line DialAndWait(const Address& address, const Access& access, double ping_seconds,
                 const std::function<bool()>& is_wanted) {
  if (IsForOneAccount(access)) {
    return DialOwnAccount(address, Attempt::kLong, ping_seconds, is_wanted);
  }
  const std::shared_ptr<grpc::Channel> channel =
      Dial(address, access, Attempt::kLong, ping_seconds);
  grpc_connectivity_state state = channel->GetState(/*try_to_connect=*/true);
  AwaitWhileWanted(std::chrono::seconds(30), is_wanted, [&] {
    if (state != GRPC_CHANNEL_IDLE && state != GRPC_CHANNEL_CONNECTING) return true;
    channel->WaitForStateChange(state, std::chrono::system_clock::now() + kLookInterval);
    state = channel->GetState(/*try_to_connect=*/true);
    return false;
  });
  return {channel, state == GRPC_CHANNEL_READY};
}

void AddSecret(const Access& access, grpc::ClientContext& context) {
  if (!access.credentials) return;
  const Credentials& own = *access.credentials;
  context.AddMetadata(kSecretKey, kSecretPrefix + (own.role == Role::kWorker ? own.worker_secret
                                                                             : own.client_secret));
}

absl::Status Explain(const grpc::Status& status, const Address& address, const Access& access) {
  std::string cause = status.error_message();
  switch (status.error_code()) {
    case grpc::StatusCode::UNIMPLEMENTED:
      return absl::PermissionDeniedError(
          absl::StrCat("what answers at ", address.Text(), " is no coordinator of this version"));
    case grpc::StatusCode::UNAVAILABLE:
    case grpc::StatusCode::CANCELLED:
    case grpc::StatusCode::DEADLINE_EXCEEDED:
      break;
    default:
      return {static_cast<absl::StatusCode>(status.error_code()), cause};
  }
  if (IsForOneAccount(access) && absl::StrContains(cause, "failed to connect")) {
    return ExplainDeadEnd(address);
  }
  if (absl::StrContains(cause, "Connection refused")) {
    cause = "nothing listens there";
  } else if (absl::StrContains(cause, "DNS") || absl::StrContains(cause, "resolving")) {
    cause = "the name is unknown";
  } else if (absl::StrContains(cause, "timed out before") ||
             absl::StrContains(cause, "Handshake timed out")) {
    return TooSlow(address);
  } else if (absl::StrContains(cause, "failed to connect")) {
    DEME_RETURN_IF_ERROR(DiagnoseHandshake(address, access));
  }
  return Unreachable(address, cause);
}

grpc::Status ToGrpc(const absl::Status& status) {
  // The message travels in a header, escaped, and gRPC drops a call whose headers pass 8 kB.
  return {static_cast<grpc::StatusCode>(status.code()), StartOf(MessageOf(status), 2000)};
}

}  // namespace deme::rpc
