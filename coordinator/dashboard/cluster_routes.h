#pragma once

#include "coordinator/http/server.h"
#include "coordinator/runtime/coordinator.h"

namespace deme::dashboard {

v1::User UserOf(const http::Request& request);

// Adds the routes that list jobs, workers and events, and those that change a job.
void AddClusterRoutes(http::Server& server, Coordinator& coordinator);

}  // namespace deme::dashboard
