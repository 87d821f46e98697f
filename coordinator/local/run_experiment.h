#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "coordinator/scheduling/options.h"
#include "coordinator/service/rpc_server.h"
#include "core/base/status.h"
#include "core/results/overview.h"
#include "deme/v1/job.pb.h"

namespace deme {

// The callbacks may be left out, and are called on the caller's thread.
struct RunOptions {
  std::filesystem::path folder;
  // Carries on from what the folder holds, if anything. Without this, it must be missing or empty.
  bool resume = false;
  // What messages call that option.
  std::string resume_name = "resume";
  // In this process. It may be 0 if workers can join.
  int threads = 1;
  CoordinatorOptions coordinator;
  // Lets workers and clients join.
  std::optional<RpcServerOptions> server;

  // Told where the server listens, before the job starts.
  std::function<absl::Status(const Address&)> on_listening;
  // Told ten times a second, and once more when the job has ended.
  std::function<void(const v1::JobStatus&)> on_progress;
  // Asked as often. True cancels the job, which leaves partial results.
  std::function<bool()> should_stop;
};

struct RunOutcome {
  v1::JobStatus job;
  results::Overview overview;
};

// Runs an experiment in this process, and writes its result folder. A job that fails, times out or
// is stopped is no error: the outcome has its state.
absl::StatusOr<RunOutcome> RunExperiment(const v1::Experiment& experiment,
                                         const RunOptions& options);

// `status`, with the advice to resume unless it is OK.
absl::Status WithResumeAdvice(const absl::Status& status, const RunOptions& options);

}  // namespace deme
