#pragma once

#include "coordinator/http/server.h"
#include "core/model/stretch_source.h"
#include "deme/v1/job.pb.h"

namespace deme {

class Coordinator;

// Adds the page at / and its API under /api/v1/. The coordinator must outlive the server.
void AddDashboard(http::Server& server, Coordinator& coordinator);

// The same for the job of a result folder, which nothing can change. It is job 1. `results` must
// outlive the server.
void AddDashboard(http::Server& server, v1::Job job, const StretchSource& results);

}  // namespace deme
