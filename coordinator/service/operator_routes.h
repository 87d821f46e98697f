#pragma once

#include "coordinator/http/server.h"
#include "coordinator/runtime/coordinator.h"

namespace deme {

// Adds /healthz, /readyz and /metrics. The coordinator must outlive the server.
void AddOperatorRoutes(http::Server& server, Coordinator& coordinator);

}  // namespace deme
