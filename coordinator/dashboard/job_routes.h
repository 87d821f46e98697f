#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "coordinator/dashboard/answer_cache.h"
#include "coordinator/http/server.h"
#include "core/base/status.h"
#include "core/model/stretch_source.h"
#include "deme/v1/job.pb.h"

namespace deme::dashboard {

// Where jobs are read from: a coordinator or a result folder.
struct JobSource {
  std::function<absl::StatusOr<v1::JobStatus>(int64_t id)> status;
  std::function<absl::StatusOr<v1::Job>(int64_t id)> job;
  std::function<std::shared_ptr<const StretchSource>(int64_t id)> results;
};

// The number in a route's `{job}`.
absl::StatusOr<int64_t> JobIdOf(const http::Request& request);

// Adds the routes that read one job: its views, tables and report.
void AddJobRoutes(http::Server& server, JobSource source, std::shared_ptr<AnswerCache> cache);

}  // namespace deme::dashboard
