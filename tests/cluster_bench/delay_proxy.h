#pragma once

#include <chrono>
#include <thread>

namespace deme::bench {

// Passes loopback connections on to a port, holding all bytes back for a time in each direction.
class DelayProxy {
 public:
  DelayProxy(int target_port, std::chrono::milliseconds delay);
  ~DelayProxy();

  int port() const { return port_; }

 private:
  int listener_;
  int port_;
  std::jthread thread_;
};

}  // namespace deme::bench
