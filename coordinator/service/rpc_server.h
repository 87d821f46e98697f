#pragma once

#include <memory>

#include "coordinator/runtime/coordinator.h"
#include "core/access/credentials.h"

namespace deme {

struct RpcServerOptions {
  Address address;
  Access access;
  // For a coordinator that exists for one job: clients cannot submit, extend or delete.
  bool single_job = false;
};

// A coordinator's gRPC port: the worker and job services, health and reflection.
class RpcServer {
 public:
  // The coordinator must outlive the server.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(Coordinator& coordinator,
                                                          const RpcServerOptions& options);
  // Ends every call within about a second. Workers lose no attempts by it.
  virtual ~RpcServer() = default;

  // Tells the workers that this coordinator will not be back.
  virtual void DismissWorkers() = 0;

  // With the real port.
  virtual Address address() const = 0;
};

}  // namespace deme
