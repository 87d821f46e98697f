#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/job.pb.h"

namespace deme {

// As users see it: "queued", "timed_out".
std::string JobStateName(v1::JobState state);
// From such names with commas between them, in any letter case.
absl::StatusOr<std::vector<v1::JobState>> JobStatesNamed(const std::string& names);

// What the job's `done` and `total` count.
std::string ProgressUnit(const v1::JobStatus& job);

// The job's workers, the one with the most processor time first.
std::vector<v1::WorkerShare> SharesByCpu(const v1::JobStatus& job);

// Whether the job takes work, or will once there are workers.
inline bool IsActive(v1::JobState state) {
  return state == v1::JOB_STATE_QUEUED || state == v1::JOB_STATE_RUNNING;
}

// Whether the job will do no more unless it is resumed or extended. A paused one has not ended.
inline bool HasEnded(const v1::JobStatus& job) {
  return !IsActive(job.state()) && job.state() != v1::JOB_STATE_PAUSED;
}

}  // namespace deme
