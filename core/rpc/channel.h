#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <functional>
#include <memory>

#include "core/access/credentials.h"

namespace deme::rpc {

inline constexpr char kSecretKey[] = "authorization";
inline constexpr char kSecretPrefix[] = "Bearer ";
inline constexpr char kLoginKey[] = "deme-user-bin";

// How long one attempt to connect may take. A short one soon finds a coordinator that has come
// back, but one that is very busy needs longer.
enum class Attempt { kShort, kLong };

// How long the answer to a ping may take, so that a coordinator that is cut off or frozen is
// noticed within 10 s. A ping queues behind all that is being sent, so whoever sends much must
// allow more.
inline constexpr double kPingSeconds = 7;

// A channel that shares nothing with earlier ones. Each attempt to reach a coordinator takes a new
// one, so that neither gRPC's back-off nor its memory of DNS answers delays it. Without credentials
// or `insecure`, it leads only to this account.
std::shared_ptr<grpc::Channel> Dial(const Address& address, const Access& access,
                                    Attempt attempt = Attempt::kLong,
                                    double ping_seconds = kPingSeconds);

struct Line {
  std::shared_ptr<grpc::Channel> channel;
  // If not, a call fails with the cause.
  bool is_answered = false;
};

// Dials, and waits for a long attempt to end, or for `is_wanted` to turn false.
Line DialAndWait(const Address& address, const Access& access, double ping_seconds,
                 const std::function<bool()>& is_wanted);

void AddSecret(const Access& access, grpc::ClientContext& context);

// A call's status. If the coordinator could not be reached it says why: as PERMISSION_DENIED if
// that will never change, DEADLINE_EXCEEDED if it is there but slow, and otherwise UNAVAILABLE.
absl::Status Explain(const grpc::Status& status, const Address& address, const Access& access);

grpc::Status ToGrpc(const absl::Status& status);

}  // namespace deme::rpc
