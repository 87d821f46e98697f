#pragma once

#include <cstdint>

#include "coordinator/client/job_client.h"
#include "core/folder/draft_folder.h"
#include "core/math/watch.h"
#include "core/results/overview.h"

namespace deme {

struct Downloaded {
  v1::Job job;
  results::Overview overview;
};

// Writes a job's result folder, finished or not, into `draft` and publishes it. Gives CANCELLED
// once `watch.Pulse()` is false.
absl::StatusOr<Downloaded> Download(JobClient& client, int64_t id, DraftFolder& draft,
                                    Watch& watch);

}  // namespace deme
