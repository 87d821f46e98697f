// Many workers that answer without computing, to load a coordinator: worker_swarm HOST:PORT COUNT
//
// Each has a connection of its own. The job's tasks must differ only in their condition, as in a
// sweep of single short runs: the first result is given for all. Exits if a worker is dropped.
#include <chrono>
#include <iostream>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "core/model/registry.h"
#include "worker/connection.h"
#include "worker/hello.h"

namespace deme {
namespace {

v1::Report Answer(const v1::Orders& orders) {
  v1::Report report;
  for (const v1::Lease& lease : orders.leases()) {
    static const v1::TaskResult kFirst = [&lease] {
      Watch watch;
      return Execute(lease.task(), watch).value();
    }();
    v1::Completion& completion = *report.add_completions();
    completion.set_lease(lease.id());
    completion.set_run_seconds(1e-3);
    *completion.mutable_result() = kFirst;
    *completion.mutable_result()->mutable_stretch()->mutable_block() = lease.task().block().block();
  }
  return report;
}

class Drone {
 public:
  Drone(const Address& address, const v1::Hello& hello) {
    const std::lock_guard lock(opening_);
    connection_ = Connection::Open(
        address, {}, hello,
        [this](const v1::Orders& orders) {
          const std::lock_guard opened(opening_);
          if (orders.leases_size() > 0) connection_->Send(Answer(orders));
        },
        /*patient=*/true);
  }

  Connection& connection() { return *connection_; }

 private:
  std::mutex opening_;
  std::unique_ptr<Connection> connection_;
};

[[noreturn]] void Swarm(const Address& address, size_t count) {
  v1::Hello hello = MakeHello("", 1).value();
  std::vector<std::unique_ptr<Drone>> drones;
  while (true) {
    for (int added = 0; added < 100 && drones.size() < count; ++added) {
      hello.set_name("drone-" + std::to_string(drones.size()));
      drones.push_back(std::make_unique<Drone>(address, hello));
    }
    std::this_thread::sleep_for(std::chrono::seconds(1));
    for (const std::unique_ptr<Drone>& drone : drones) {
      drone->connection().Send({});
      if (const std::optional<absl::Status> end = drone->connection().AwaitEnd(0)) {
        std::cerr << *end << std::endl;
        std::_Exit(1);
      }
    }
  }
}

}  // namespace
}  // namespace deme

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  deme::Swarm(deme::Address::Parse(argv[1]).value(), std::stoul(argv[2]));
}
