#pragma once

#include <memory>

#include "coordinator/service/rpc_server.h"

namespace grpc {
class Service;
}

namespace deme {

// What clients call. Each call has a thread, and holds no lock while it waits for its client. Both
// arguments must outlive the service.
std::unique_ptr<grpc::Service> MakeJobService(Coordinator& coordinator,
                                              const RpcServerOptions& options);

}  // namespace deme
