#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/access/credentials.h"
#include "deme/v1/service.pb.h"

namespace deme {

struct ClientOptions {
  Address coordinator;
  Access access;
  // How long to keep trying a coordinator that has never answered, and one that has.
  double patience_seconds = 0;
  double outage_seconds = 0;
  // Told why, before each new try. False ends the call with that error.
  std::function<bool(const absl::Status&)> on_retry;
  // Asked often while connecting. False ends the call as CANCELLED.
  std::function<bool()> is_wanted = [] { return true; };
};

// The job service from a client's side. A call that is cut off is made again, which all of them
// allow. Errors say why the coordinator cannot be used.
class JobClient {
 public:
  using PartVisitor = std::function<absl::Status(const v1::JobPart&)>;
  using PieceVisitor = std::function<absl::Status(const std::string& piece, bool is_first)>;

  // Connects at the first call.
  static std::unique_ptr<JobClient> Create(ClientOptions options);
  virtual ~JobClient() = default;

  virtual absl::StatusOr<v1::JobStatus> Submit(const v1::SubmitJobRequest& request) = 0;
  // Waits up to `wait_seconds` while the job is queued or running.
  virtual absl::StatusOr<v1::JobStatus> Status(int64_t job, double wait_seconds) = 0;
  virtual absl::StatusOr<v1::JobOverview> Overview(int64_t job) = 0;
  virtual absl::StatusOr<v1::JobStatus> Control(int64_t job, v1::JobAction action) = 0;
  virtual absl::StatusOr<v1::JobStatus> Extend(const v1::ExtendJobRequest& request) = 0;
  virtual absl::StatusOr<v1::JobStatus> SetPriority(int64_t job, int64_t priority) = 0;
  virtual absl::StatusOr<v1::JobList> Jobs(const v1::ListRequest& filter) = 0;
  virtual absl::StatusOr<v1::WorkerList> Workers(const v1::ListRequest& filter) = 0;
  virtual absl::StatusOr<v1::EventList> Events(const v1::ListEventsRequest& filter) = 0;
  // Gives the person's new secret.
  virtual absl::StatusOr<std::string> Grant(const std::string& name) = 0;
  virtual absl::Status Revoke(const std::string& name) = 0;
  virtual absl::StatusOr<v1::PersonList> People() = 0;
  virtual absl::Status Readmit(const std::string& worker) = 0;
  // When a fetch starts over, the job comes again, and all that came before is void.
  virtual absl::Status Fetch(int64_t job, const PartVisitor& visit) = 0;
  // The bytes of the store. They too may start over.
  virtual absl::Status BackUp(const PieceVisitor& visit) = 0;
};

}  // namespace deme
