#include "core/model/job_state.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace deme {

std::string JobStateName(v1::JobState state) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::JobState_Name(state), "JOB_STATE_"));
}

}  // namespace deme
