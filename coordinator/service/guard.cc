#include "coordinator/service/guard.h"

#include <grpcpp/security/auth_metadata_processor.h>

#include <cstring>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "core/access/account.h"
#include "core/access/people.h"
#include "core/rpc/channel.h"

namespace deme {
namespace {

using Metadata = std::multimap<grpc::string_ref, grpc::string_ref>;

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

absl::Status CheckAccount(const RpcServerOptions& port, const grpc::ServerContextBase& call) {
  if (!IsForOneAccount(port.access)) return absl::OkStatus();
  DEME_ASSIGN_OR_RETURN(
      const Address peer,
      Address::Parse(absl::StrReplaceAll(
          call.peer(), {{"ipv4:", ""}, {"ipv6:", ""}, {"%5B", "["}, {"%5D", "]"}})));
  // gRPC does not say which of its addresses was dialled, and spells mapped ones as IPv4.
  Address local = port.address;
  if (!IsIpAddress(local.host)) local.host = peer.host == "::1" ? "::1" : "127.0.0.1";
  DEME_RETURN_IF_ERROR(CheckOwnPeer(local, peer));
  // The port of a connection that has ended may have passed to this account since.
  return call.IsCancelled() ? absl::CancelledError("the call has ended") : absl::OkStatus();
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

absl::Status AdmitWorker(const RpcServerOptions& port, const grpc::ServerContextBase& call) {
  const std::optional<Credentials>& credentials = port.access.credentials;
  if (!credentials) return CheckAccount(port, call);
  return Carries(call.client_metadata(), credentials->worker_secret) ? absl::OkStatus()
                                                                     : WrongRole(Role::kWorker);
}

absl::StatusOr<v1::User> AdmitClient(const RpcServerOptions& port, const People& people,
                                     const grpc::ServerContextBase& call) {
  DEME_RETURN_IF_ERROR(CheckAccount(port, call));
  const Access& access = port.access;
  const Metadata& metadata = call.client_metadata();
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
