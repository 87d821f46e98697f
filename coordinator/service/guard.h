#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_context.h>

#include <memory>

#include "coordinator/runtime/people.h"
#include "coordinator/service/rpc_server.h"

namespace deme {

// With credentials: TLS, and a check that turns away a call without one of the cluster's secrets
// before its messages are read. Health checks need no secret.
std::shared_ptr<grpc::ServerCredentials> PortSecurity(const Access& access, const People& people);

// Whether a call has a secret of that role or, if there are none, comes from this account. `port`
// has the real address.
absl::Status AdmitWorker(const RpcServerOptions& port, const grpc::ServerContextBase& call);
absl::StatusOr<v1::User> AdmitClient(const RpcServerOptions& port, const People& people,
                                     const grpc::ServerContextBase& call);

}  // namespace deme
