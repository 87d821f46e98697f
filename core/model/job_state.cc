#include "core/model/job_state.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "core/model/registry.h"

namespace deme {

std::string JobStateName(v1::JobState state) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::JobState_Name(state), "JOB_STATE_"));
}

std::string ProgressUnit(const v1::JobStatus& job) {
  for (const Model* model : AllModels()) {
    if (model->name == job.model()) return model->progress_unit;
  }
  return "steps";
}

}  // namespace deme
