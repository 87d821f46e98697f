#include "tests/cluster_bench/delay_proxy.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace deme::bench {
namespace {

using Clock = std::chrono::steady_clock;

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

struct Parcel {
  Clock::time_point due;
  int to;
  std::string bytes;
};

class Relay {
 public:
  Relay(int listener, int target_port, std::chrono::milliseconds delay)
      : target_port_(target_port), delay_(delay), polled_{{listener, POLLIN, 0}} {}
  ~Relay() {
    for (const auto& [from, to] : peers_) close(from);
  }

  void Step() {
    const auto wait = parcels_.empty() ? delay_ : parcels_.front().due - Clock::now();
    poll(polled_.data(), polled_.size(),
         static_cast<int>(
             std::max<int64_t>(0, std::chrono::ceil<std::chrono::milliseconds>(wait).count())));
    for (size_t i = 1; i < polled_.size(); ++i) {
      if (polled_[i].revents != 0) Receive(polled_[i]);
    }
    if (polled_[0].revents != 0) Accept();
    for (; !parcels_.empty() && parcels_.front().due <= Clock::now(); parcels_.pop_front()) {
      const Parcel& parcel = parcels_.front();
      send(parcel.to, parcel.bytes.data(), parcel.bytes.size(), MSG_NOSIGNAL);
    }
  }

 private:
  void Accept() {
    const int near = accept4(polled_[0].fd, nullptr, nullptr, SOCK_CLOEXEC);
    const int far = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const sockaddr_in target = Loopback(target_port_);
    if (connect(far, reinterpret_cast<const sockaddr*>(&target), sizeof target) != 0) {
      shutdown(near, SHUT_RDWR);
    }
    for (const auto& [from, to] : {std::pair(near, far), std::pair(far, near)}) {
      const int on = 1;
      setsockopt(from, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      peers_[from] = to;
      polled_.push_back({from, POLLIN, 0});
    }
  }

  void Receive(pollfd& from) {
    std::array<char, 65536> buffer;
    const ssize_t size = read(from.fd, buffer.data(), buffer.size());
    if (size > 0) {
      parcels_.push_back(
          {Clock::now() + delay_, peers_.at(from.fd), std::string(buffer.data(), size)});
    } else {
      from.fd = -1;
    }
  }

  int target_port_;
  std::chrono::milliseconds delay_;
  // The listener comes first.
  std::vector<pollfd> polled_;
  std::map<int, int> peers_;
  std::deque<Parcel> parcels_;
};

}  // namespace

DelayProxy::DelayProxy(int target_port, std::chrono::milliseconds delay)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = Loopback(0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, generic, size) != 0 || listen(listener_, 16) != 0 ||
      getsockname(listener_, generic, &size) != 0) {
    std::abort();
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([=, this](const std::stop_token& stop) {
    Relay relay(listener_, target_port, delay);
    while (!stop.stop_requested()) relay.Step();
  });
}

DelayProxy::~DelayProxy() {
  thread_ = {};
  close(listener_);
}

}  // namespace deme::bench
