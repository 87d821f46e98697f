#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <memory>

#include "core/access/credentials.h"

namespace deme::rpc {

inline constexpr char kSecretKey[] = "authorization";
inline constexpr char kSecretPrefix[] = "Bearer ";

// A channel that shares nothing with earlier ones. Each attempt to reach a coordinator takes a new
// one, so that neither gRPC's back-off nor its memory of DNS answers delays it.
std::shared_ptr<grpc::Channel> Dial(const Address& address, const Access& access);

void AddSecret(const Access& access, grpc::ClientContext& context);

// A call's status. If the coordinator could not be reached it says why, and if that will never
// change it is PERMISSION_DENIED.
absl::Status Explain(const grpc::Status& status, const Address& address, const Access& access);

grpc::Status ToGrpc(const absl::Status& status);

}  // namespace deme::rpc
