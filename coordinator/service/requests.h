#pragma once

// The requests that gRPC and HTTP both serve, beyond single calls of the coordinator.

#include "coordinator/runtime/coordinator.h"
#include "deme/v1/service.pb.h"

namespace deme {

v1::JobList ListJobs(Coordinator& coordinator, const v1::ListRequest& request,
                     const v1::User& user);
absl::StatusOr<v1::EventList> ListEvents(Coordinator& coordinator,
                                         const v1::ListEventsRequest& request);
absl::Status ExtendJob(Coordinator& coordinator, const v1::ExtendJobRequest& request,
                       const v1::User& user);

}  // namespace deme
