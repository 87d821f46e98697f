#include "coordinator/service/guard.h"

#include <grpcpp/security/auth_metadata_processor.h>

#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "core/access/people.h"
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

std::optional<std::string> ClientOf(const Metadata& metadata, const Credentials& credentials,
                                    const People& people) {
  const std::string given = ValueOf(metadata, rpc::kSecretKey);
  if (!given.starts_with(rpc::kSecretPrefix)) return std::nullopt;
  return HolderOf(PassOf(given.substr(std::strlen(rpc::kSecretPrefix))), credentials,
                  std::bind_front(&People::NameOf, &people));
}

absl::Status WrongRole(Role wanted) {
  return absl::PermissionDeniedError(
      absl::StrCat("the coordinator wants the ", RoleName(wanted), " secret for this"));
}

class StrangerFilter final : public grpc::AuthMetadataProcessor {
 public:
  StrangerFilter(Credentials credentials, const People& people)
      : credentials_(std::move(credentials)), people_(people) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    if (Carries(metadata, credentials_.worker_secret) ||
        ClientOf(metadata, credentials_, people_) ||
        ValueOf(metadata, ":path").starts_with("/grpc.health.v1.Health/")) {
      return grpc::Status::OK;
    }
    return {grpc::StatusCode::UNAUTHENTICATED,
            "the coordinator does not know this secret, or it has been revoked"};
  }

 private:
  const Credentials credentials_;
  const People& people_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> PortSecurity(const Access& access, const People& people) {
  if (!access.credentials) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs = {{access.credentials->private_key, access.credentials->certificate}};
  std::shared_ptr<grpc::ServerCredentials> security = grpc::SslServerCredentials(tls);
  security->SetAuthMetadataProcessor(std::make_shared<StrangerFilter>(*access.credentials, people));
  return security;
}

absl::Status AdmitWorker(const Access& access, const Metadata& metadata) {
  const bool passes = !access.credentials || Carries(metadata, access.credentials->worker_secret);
  return passes ? absl::OkStatus() : WrongRole(Role::kWorker);
}

absl::StatusOr<v1::User> AdmitClient(const Access& access, const People& people,
                                     const Metadata& metadata) {
  const std::optional<std::string> holder =
      access.credentials ? ClientOf(metadata, *access.credentials, people) : "";
  if (!holder) return WrongRole(Role::kClient);
  v1::User user;
  user.set_personal(!holder->empty());
  const std::string name = user.personal() ? *holder : ValueOf(metadata, rpc::kLoginKey);
  if (CheckPersonName(name).ok()) user.set_name(name);
  return user;
}

}  // namespace deme
