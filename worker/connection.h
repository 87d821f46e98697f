#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/access/credentials.h"
#include "deme/v1/worker.pb.h"

namespace deme {

// One attempt at a conversation with a coordinator. Every method may be called from any thread.
class Connection {
 public:
  using OrdersHandler = std::function<void(v1::Orders)>;

  // Returns at once. `take` is called from other threads, one at a time, and must not block.
  // A `patient` one suits a coordinator that was too slow (DEADLINE_EXCEEDED) the last time.
  static std::unique_ptr<Connection> Open(const Address& address, const Access& access,
                                          const v1::Hello& hello, OrdersHandler take,
                                          bool patient = false);
  // Cuts the connection. `take` is not called afterwards.
  virtual ~Connection() = default;

  // Only queues. The coordinator answers `leaving` by ending the conversation.
  virtual void Send(v1::Report report) = 0;

  virtual bool accepted() = 0;
  // How the conversation ended, waiting up to `seconds` for that. OK means that the coordinator
  // has finished for good, and PERMISSION_DENIED that coming back is pointless. Call it at least
  // every second, which is also how a silent coordinator is noticed.
  virtual std::optional<absl::Status> AwaitEnd(double seconds) = 0;
};

}  // namespace deme
