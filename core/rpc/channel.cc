#include "core/rpc/channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <chrono>
#include <cstdlib>

#include "absl/strings/match.h"
#include "core/access/tls.h"
#include "core/rpc/fragments.h"

namespace deme::rpc {
namespace {

constexpr int kShortAttemptMs = 3000;
constexpr int kLongAttemptMs = 10000;
constexpr int kPingIntervalMs = 3000;

// gRPC's own resolver skips the system's name services, such as mDNS and LDAP. The environment is
// the only place to choose another, and it is read when gRPC starts.
[[maybe_unused]] const int kSystemResolver = setenv("GRPC_DNS_RESOLVER", "native", /*replace=*/0);

}  // namespace

std::shared_ptr<grpc::Channel> Dial(const Address& address, const Access& access, Attempt attempt,
                                    double ping_seconds) {
  const int ping_timeout_ms = static_cast<int>(1000 * ping_seconds);
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Despite its name, this is how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   attempt == Attempt::kShort ? kShortAttemptMs : kLongAttemptMs);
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

  std::shared_ptr<grpc::ChannelCredentials> security = grpc::InsecureChannelCredentials();
  if (access.credentials) {
    security = grpc::SslCredentials({.pem_root_certs = access.credentials->authority});
    arguments.SetSslTargetNameOverride(kCoordinatorTlsName);
  }
  return grpc::CreateCustomChannel("dns:///" + address.Text(), security, arguments);
}

Line DialAndWait(const Address& address, const Access& access, double ping_seconds) {
  const std::shared_ptr<grpc::Channel> channel =
      Dial(address, access, Attempt::kLong, ping_seconds);
  const auto deadline = std::chrono::system_clock::now() + std::chrono::seconds(30);
  grpc_connectivity_state state = channel->GetState(/*try_to_connect=*/true);
  while ((state == GRPC_CHANNEL_IDLE || state == GRPC_CHANNEL_CONNECTING) &&
         channel->WaitForStateChange(state, deadline)) {
    state = channel->GetState(/*try_to_connect=*/true);
  }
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
  if (absl::StrContains(cause, "Connection refused")) {
    cause = "nothing listens there";
  } else if (absl::StrContains(cause, "DNS") || absl::StrContains(cause, "resolving")) {
    cause = "the name is unknown";
  } else if (absl::StrContains(cause, "timed out before") ||
             absl::StrContains(cause, "Handshake timed out")) {
    return absl::DeadlineExceededError(
        absl::StrCat("the coordinator at ", address.Text(), " does not answer in time"));
  } else if (absl::StrContains(cause, "failed to connect")) {
    DEME_RETURN_IF_ERROR(DiagnoseHandshake(address, access));
  }
  return absl::UnavailableError(
      absl::StrCat("cannot reach the coordinator at ", address.Text(), ": ", cause));
}

grpc::Status ToGrpc(const absl::Status& status) {
  // The message travels in a header, escaped, and gRPC drops a call whose headers pass 8 kB.
  return {static_cast<grpc::StatusCode>(status.code()), MessageOf(status).substr(0, 2000)};
}

}  // namespace deme::rpc
