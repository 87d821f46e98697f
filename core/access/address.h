#pragma once

#include <string>

#include "core/base/status.h"

namespace deme {

inline constexpr char kDefaultCoordinatorAddress[] = "127.0.0.1:7420";
inline constexpr char kDefaultHttpAddress[] = "127.0.0.1:7421";

struct Address {
  // A name or an IP address, without brackets.
  std::string host = "127.0.0.1";
  // To listen on 0 takes any free port.
  int port = 0;
  // Written as ":PORT", so a server takes IPv6 as well as the IPv4 of `host`.
  bool both_families = false;

  // "HOST:PORT", "[IPV6]:PORT", or ":PORT" for every interface.
  static absl::StatusOr<Address> Parse(const std::string& text);

  std::string Text() const;
  // Judged by the text alone, since what a name resolves to can change.
  bool IsLoopback() const;
  bool IsWildcard() const;
  // Where others reach a server that listens here: a wildcard becomes this machine's name.
  Address ToDial() const;
};

bool IsIpAddress(const std::string& text);
bool IsHostName(const std::string& text);
std::string MachineName();

}  // namespace deme
