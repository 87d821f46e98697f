#include "core/access/address.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

namespace deme {

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  const absl::Status malformed = absl::InvalidArgumentError(absl::StrCat(
      "\"", text, "\" is not an address; write HOST:PORT, such as ", kDefaultCoordinatorAddress));
  const std::string plain(absl::StripAsciiWhitespace(text));
  const size_t colon = plain.rfind(':');
  if (colon == std::string::npos) return malformed;

  Address address = {.host = colon == 0 ? "0.0.0.0" : plain.substr(0, colon),
                     .both_families = colon == 0};
  if (!absl::SimpleAtoi(plain.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return malformed;
  }
  if (address.host.starts_with('[') && address.host.ends_with(']')) {
    address.host = address.host.substr(1, address.host.size() - 2);
    if (!IsIpAddress(address.host)) return malformed;
  } else if (!IsHostName(address.host)) {
    return malformed;
  }
  return address;
}

std::string Address::Text() const {
  return absl::StrCat(absl::StrContains(host, ':') ? "[" + host + "]" : host, ":", port);
}

bool Address::IsLoopback() const {
  return absl::EqualsIgnoreCase(host, "localhost") || host == "::1" ||
         (host.starts_with("127.") && IsIpAddress(host));
}

bool Address::IsWildcard() const { return host == "0.0.0.0" || host == "::"; }

Address Address::ToDial() const { return {IsWildcard() ? MachineName() : host, port}; }

bool IsIpAddress(const std::string& text) {
  in6_addr parsed{};
  return inet_pton(AF_INET, text.c_str(), &parsed) == 1 ||
         inet_pton(AF_INET6, text.c_str(), &parsed) == 1;
}

bool IsHostName(const std::string& text) {
  return !text.empty() && text.size() <= 253 && std::ranges::all_of(text, [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
  });
}

std::string MachineName() {
  char name[256] = {};
  return gethostname(name, sizeof(name) - 1) == 0 && IsHostName(name) ? name : "localhost";
}

}  // namespace deme
