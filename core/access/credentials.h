#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/access/address.h"
#include "core/base/status.h"

namespace deme {

// The name in every coordinator's certificate. Peers trust only their own cluster's authority, so
// they can check this name whatever address they dial.
inline constexpr char kCoordinatorTlsName[] = "deme-coordinator";

// Of the cluster's secrets, and of a person's.
inline constexpr int kSecretBytes = 32;

enum class Role { kCoordinator, kWorker, kClient };

// One role's share of a cluster's keys. Certificates and the private key are PEM text.
struct Credentials {
  Role role = Role::kClient;
  std::string authority;
  // The coordinator alone has these three.
  std::string certificate;
  std::string private_key;
  // For browsers, on the same key: a series of certificates, each short enough for Apple's devices.
  // Empty if `certificate` is short enough, or the file is from before there was a series.
  std::string browser_certificates;
  // The coordinator has both.
  std::string worker_secret;
  std::string client_secret;
};

// How a process secures its connections.
struct Access {
  // With them, everything uses TLS and secrets, on loopback too.
  std::optional<Credentials> credentials;
  // Allows plain connections beyond loopback, and with other accounts.
  bool insecure = false;
};

// Unless `access` has credentials or is insecure, refuses an address beyond loopback, and a machine
// whose accounts cannot be told apart.
absl::Status CheckExposure(const Address& address, const Access& access);

// What `role` may know of the coordinator's credentials.
Credentials ShareFor(Role role, const Credentials& coordinator);

std::string RoleName(Role role);
std::string CredentialsText(const Credentials& credentials);
// Fails unless the file is for `role`. Messages never quote the file.
absl::StatusOr<Credentials> ReadCredentials(const std::filesystem::path& file, Role role);

// `bytes` unpredictable bytes, in hexadecimal.
std::string RandomToken(int bytes);
// A secret for one `purpose`, from which `secret` cannot be worked out.
std::string DerivedSecret(const std::string& secret, const std::string& purpose);
// Takes a time that does not depend on where the two differ.
bool SameSecret(const std::string& given, const std::string& expected);

}  // namespace deme
