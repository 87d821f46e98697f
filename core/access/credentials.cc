#include "core/access/credentials.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/access/account.h"
#include "core/access/tls.h"

namespace deme {
namespace {

constexpr char kFormat[] = "1";
constexpr size_t kMaxFileBytes = 1 << 20;

bool IsSecret(const std::string& text) {
  return text.size() >= 32 && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// A file is "key: value" lines. The PEM blocks among them belong to the key before.
std::map<std::string, std::string> Fields(const std::string& text) {
  std::map<std::string, std::string> fields;
  std::string key;
  for (const absl::string_view raw : absl::StrSplit(text, '\n')) {
    const std::string line(absl::StripAsciiWhitespace(raw));
    if (line.empty() || absl::StrContains(line, '#')) continue;
    if (const size_t colon = line.find(':'); colon != std::string::npos) {
      key = line.substr(0, colon);
      fields[key] = std::string(absl::StripAsciiWhitespace(line.substr(colon + 1)));
    } else {
      fields[key] += line + "\n";
    }
  }
  return fields;
}

absl::StatusOr<Credentials> ParseCredentials(const std::string& text, Role role) {
  std::map<std::string, std::string> fields = Fields(text);
  if (!fields.contains("deme_credentials")) {
    return absl::InvalidArgumentError("not a file that `deme credentials` made");
  }
  if (fields["deme_credentials"] != kFormat) {
    return absl::InvalidArgumentError("made by a newer deme, in a format that this one lacks");
  }
  for (const Role other : {Role::kCoordinator, Role::kWorker, Role::kClient}) {
    if (other == role || fields["role"] != RoleName(other)) continue;
    return absl::PermissionDeniedError(absl::StrCat("these are a ", RoleName(other),
                                                    "'s credentials; this command needs ",
                                                    RoleName(role), ".credentials"));
  }
  const Credentials credentials =
      ShareFor(role, {.authority = fields["authority"],
                      .certificate = fields["certificate"],
                      .private_key = fields["private_key"],
                      .browser_certificates = fields["browser_certificates"],
                      .worker_secret = fields["worker_secret"],
                      .client_secret = fields["client_secret"]});
  if ((role != Role::kClient && !IsSecret(credentials.worker_secret)) ||
      (role != Role::kWorker && !IsSecret(credentials.client_secret))) {
    return absl::InvalidArgumentError("a secret is missing or damaged; copy the file again");
  }
  DEME_RETURN_IF_ERROR(CheckCertificates(credentials));
  return credentials;
}

std::string Hex(const unsigned char* bytes, size_t size) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes), size});
}

}  // namespace

absl::Status CheckExposure(const Address& address, const Access& access) {
  if (!IsForOneAccount(access)) return absl::OkStatus();
  if (address.IsLoopback()) return CheckAccountsAreKnown();
  return absl::InvalidArgumentError(
      absl::StrCat(address.Text(),
                   " is beyond this machine's loopback, so it needs --credentials FILE (see `deme "
                   "credentials`), or --insecure on a network where you trust everybody"));
}

Credentials ShareFor(Role role, const Credentials& coordinator) {
  Credentials share = {.role = role, .authority = coordinator.authority};
  if (role != Role::kClient) share.worker_secret = coordinator.worker_secret;
  if (role != Role::kWorker) share.client_secret = coordinator.client_secret;
  if (role == Role::kCoordinator) {
    share.certificate = coordinator.certificate;
    share.private_key = coordinator.private_key;
    share.browser_certificates = coordinator.browser_certificates;
  }
  return share;
}

std::string RoleName(Role role) {
  return role == Role::kCoordinator ? "coordinator" : role == Role::kWorker ? "worker" : "client";
}

std::string CredentialsText(const Credentials& credentials) {
  std::string text = absl::StrCat("# Keep this file private.\ndeme_credentials: ", kFormat,
                                  "\nrole: ", RoleName(credentials.role), "\n");
  const auto add = [&text](const char* key, const std::string& value) {
    if (value.empty()) return;
    text += value.ends_with('\n') ? absl::StrCat(key, ":\n", value)
                                  : absl::StrCat(key, ": ", value, "\n");
  };
  add("worker_secret", credentials.worker_secret);
  add("client_secret", credentials.client_secret);
  add("authority", credentials.authority);
  add("certificate", credentials.certificate);
  add("private_key", credentials.private_key);
  add("browser_certificates", credentials.browser_certificates);
  return text;
}

absl::StatusOr<Credentials> ReadCredentials(const std::filesystem::path& file, Role role) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    // What was given in place of a path may be the secret itself.
    const bool is_secret = IsSecret(file.string()) || absl::StrContains(file.string(), '\n');
    return absl::InvalidArgumentError(
        is_secret ? "--credentials takes the path of a file, not its contents"
                  : absl::StrCat(file.string(), ": ", std::strerror(errno)));
  }
  std::string text(kMaxFileBytes, '\0');
  stream.read(text.data(), kMaxFileBytes);
  text.resize(stream.gcount());
  absl::StatusOr<Credentials> credentials = ParseCredentials(text, role);
  DEME_RETURN_IF_ERROR(WithContext(credentials.status(), file.string()));
  return credentials;
}

std::string RandomToken(int bytes) {
  std::vector<unsigned char> random(bytes);
  // Carrying on would make secrets that can be guessed.
  if (RAND_bytes(random.data(), bytes) != 1) std::abort();
  return Hex(random.data(), random.size());
}

std::string DerivedSecret(const std::string& secret, const std::string& purpose) {
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  if (HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
           reinterpret_cast<const unsigned char*>(purpose.data()), purpose.size(), digest,
           &size) == nullptr) {
    std::abort();
  }
  return Hex(digest, size);
}

bool SameSecret(const std::string& given, const std::string& expected) {
  return !expected.empty() && given.size() == expected.size() &&
         CRYPTO_memcmp(given.data(), expected.data(), given.size()) == 0;
}

}  // namespace deme
