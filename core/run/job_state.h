#pragma once

#include <string>

#include "deme/v1/job.pb.h"

namespace deme {

// As users see it: "queued", "timed_out".
std::string JobStateName(v1::JobState state);

// Whether the job takes work, or will once there are workers.
inline bool IsActive(v1::JobState state) {
  return state == v1::JOB_STATE_QUEUED || state == v1::JOB_STATE_RUNNING;
}

}  // namespace deme
