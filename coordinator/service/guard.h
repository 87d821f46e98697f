#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/support/string_ref.h>

#include <map>
#include <memory>

#include "core/access/credentials.h"

namespace deme {

using Metadata = std::multimap<grpc::string_ref, grpc::string_ref>;

// With credentials: TLS, and a check that turns away a call without either of the cluster's secrets
// before its messages are read. Health checks need no secret.
std::shared_ptr<grpc::ServerCredentials> PortSecurity(const Access& access);

// Whether a call's metadata has the secret of `role`, if there are secrets.
absl::Status Admit(const Access& access, const Metadata& metadata, Role role);

}  // namespace deme
