// Whose socket is at the far end of a connection on loopback.
#include "core/access/account.h"

#include <gtest/gtest.h>
#include <netdb.h>
#include <sys/fsuid.h>
#include <sys/socket.h>
#include <unistd.h>

#include <vector>

#include "core/access/socket.h"

namespace deme {
namespace {

constexpr uid_t kStranger = 54321;
constexpr std::chrono::seconds kLimit{60};

// The sockets that this thread makes meanwhile belong to another account.
struct AsStranger {
  AsStranger() { setfsuid(kStranger); }
  ~AsStranger() { setfsuid(geteuid()); }
  static bool IsPossible() {
    const AsStranger stranger;
    return setfsuid(kStranger) == kStranger;
  }
};

// The host that a server listens on, and the one that its client dials.
using Hosts = std::pair<std::string, std::string>;

class Accounts : public testing::TestWithParam<Hosts> {
 protected:
  void TearDown() override {
    for (const int descriptor : open_) close(descriptor);
  }

  int Keep(int descriptor) { return open_.emplace_back(descriptor); }

  // False if this machine lacks the address.
  bool Listen() {
    const addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    addrinfo* at = nullptr;
    if (getaddrinfo(GetParam().first.c_str(), "0", &hints, &at) != 0) return false;
    listener_ = Keep(socket(at->ai_family, SOCK_STREAM, 0));
    const bool bound = bind(listener_, at->ai_addr, at->ai_addrlen) == 0;
    freeaddrinfo(at);
    if (!bound || listen(listener_, 8) != 0) return false;
    dialled_ = {GetParam().second, End(listener_, getsockname).port};
    return true;
  }

  static Address End(int descriptor, int (*ask)(int, sockaddr*, socklen_t*)) {
    sockaddr_storage end = {};
    socklen_t size = sizeof(end);
    char host[NI_MAXHOST] = {};
    char port[NI_MAXSERV] = {};
    ask(descriptor, reinterpret_cast<sockaddr*>(&end), &size);
    getnameinfo(reinterpret_cast<sockaddr*>(&end), size, host, sizeof(host), port, sizeof(port),
                NI_NUMERICHOST | NI_NUMERICSERV);
    return {host, std::atoi(port)};
  }

  // The two ends of the next connection, as the server sees them.
  std::pair<Address, Address> Accept() {
    const int accepted = Keep(accept(listener_, nullptr, nullptr));
    return {End(accepted, getsockname), End(accepted, getpeername)};
  }

  int listener_ = -1;
  Address dialled_;
  std::vector<int> open_;
};

TEST_P(Accounts, AnOwnPeerPassesOnlyWhileItHoldsItsSocket) {
  if (!Listen()) GTEST_SKIP() << "no IPv6 here";
  const int client = ConnectToOwnAccount(dialled_, kLimit).value();
  const auto [local, peer] = Accept();
  EXPECT_EQ(CheckOwnPeer(local, peer), absl::OkStatus());
  close(client);
  EXPECT_TRUE(absl::IsPermissionDenied(CheckOwnPeer(local, peer)));
  // The kernel gives a listener where it finds no connection.
  EXPECT_TRUE(absl::IsPermissionDenied(CheckOwnPeer({peer.host, 1}, local)));
}

TEST_P(Accounts, AStrangerIsRefusedEvenOnceItsSocketShowsAsRoots) {
  if (!AsStranger::IsPossible() || !Listen()) GTEST_SKIP() << "needs root, and perhaps IPv6";
  int client = -1;
  {
    const AsStranger stranger;
    client = ConnectSocket(dialled_, kLimit).value();
  }
  const auto [local, peer] = Accept();
  EXPECT_TRUE(absl::IsPermissionDenied(CheckOwnPeer(local, peer)));
  close(client);
  EXPECT_TRUE(absl::IsPermissionDenied(CheckOwnPeer(local, peer)));
}

TEST_P(Accounts, AStrangersPortIsNotDialled) {
  if (!AsStranger::IsPossible()) GTEST_SKIP() << "needs root";
  {
    const AsStranger stranger;
    if (!Listen()) GTEST_SKIP() << "no IPv6 here";
  }
  EXPECT_TRUE(absl::IsPermissionDenied(ConnectToOwnAccount(dialled_, kLimit).status()));
}

INSTANTIATE_TEST_SUITE_P(Loopback, Accounts,
                         testing::Values(Hosts("127.0.0.1", "127.0.0.1"),
                                         Hosts("127.0.0.9", "127.0.0.9"), Hosts("::1", "::1"),
                                         Hosts("::ffff:127.0.0.1", "127.0.0.1"),
                                         Hosts("127.0.0.1", "localhost")));

}  // namespace
}  // namespace deme
