#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/support/string_ref.h>

#include <map>
#include <memory>

#include "coordinator/runtime/people.h"
#include "core/access/credentials.h"

namespace deme {

using Metadata = std::multimap<grpc::string_ref, grpc::string_ref>;

// With credentials: TLS, and a check that turns away a call without one of the cluster's secrets
// before its messages are read. Health checks need no secret.
std::shared_ptr<grpc::ServerCredentials> PortSecurity(const Access& access, const People& people);

// Whether a call's metadata has a secret of that role, if there are secrets.
absl::Status AdmitWorker(const Access& access, const Metadata& metadata);
absl::StatusOr<v1::User> AdmitClient(const Access& access, const People& people,
                                     const Metadata& metadata);

}  // namespace deme
