#include "core/access/people.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace deme {
namespace {

constexpr size_t kMaxNameBytes = 64;

}  // namespace

std::string PassOf(const std::string& secret) { return DerivedSecret(secret, "browser"); }

std::string FingerprintOf(const std::string& pass, const Credentials& coordinator) {
  return DerivedSecret(coordinator.client_secret, "person " + pass);
}

std::optional<std::string> HolderOf(const std::string& pass, const Credentials& coordinator,
                                    const PersonFinder& find_person) {
  if (SameSecret(pass, PassOf(coordinator.client_secret))) return "";
  return find_person ? find_person(FingerprintOf(pass, coordinator)) : std::nullopt;
}

// Beyond ASCII, two names could look alike.
absl::Status CheckPersonName(const std::string& name) {
  const auto is_allowed = [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains("._-@", letter);
  };
  if (!name.empty() && name.size() <= kMaxNameBytes && absl::ascii_isalnum(name.front()) &&
      std::ranges::all_of(name, is_allowed)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "a person's name has up to ", kMaxNameBytes,
      " ASCII letters, digits, `.`, `_`, `-` and `@`, and starts with a letter or digit"));
}

std::string LoginName() {
  const char* name = std::getenv("USER");
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  if (name == nullptr) getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &found);
  if (found != nullptr) name = found->pw_name;
  return name != nullptr && CheckPersonName(name).ok() ? name : "";
}

}  // namespace deme
