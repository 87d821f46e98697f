#include "coordinator/service/guard.h"

#include <grpcpp/security/auth_metadata_processor.h>

#include <string>
#include <utility>

#include "core/rpc/channel.h"

namespace deme {
namespace {

std::string ValueOf(const Metadata& metadata, const char* key) {
  const auto found = metadata.find(key);
  return found == metadata.end() ? "" : std::string(found->second.begin(), found->second.end());
}

bool Carries(const Metadata& metadata, const std::string& secret) {
  return SameSecret(ValueOf(metadata, rpc::kSecretKey), rpc::kSecretPrefix + secret);
}

class StrangerFilter final : public grpc::AuthMetadataProcessor {
 public:
  explicit StrangerFilter(Credentials credentials) : credentials_(std::move(credentials)) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    if (Carries(metadata, credentials_.worker_secret) ||
        Carries(metadata, credentials_.client_secret) ||
        ValueOf(metadata, ":path").starts_with("/grpc.health.v1.Health/")) {
      return grpc::Status::OK;
    }
    return {grpc::StatusCode::UNAUTHENTICATED, "the coordinator does not know this secret"};
  }

 private:
  const Credentials credentials_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> PortSecurity(const Access& access) {
  if (!access.credentials) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs = {{access.credentials->private_key, access.credentials->certificate}};
  std::shared_ptr<grpc::ServerCredentials> security = grpc::SslServerCredentials(tls);
  security->SetAuthMetadataProcessor(std::make_shared<StrangerFilter>(*access.credentials));
  return security;
}

absl::Status Admit(const Access& access, const Metadata& metadata, Role role) {
  if (!access.credentials) return absl::OkStatus();
  const Credentials& all = *access.credentials;
  if (Carries(metadata, role == Role::kWorker ? all.worker_secret : all.client_secret)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      absl::StrCat("the coordinator wants the ", RoleName(role), " secret for this"));
}

}  // namespace deme
