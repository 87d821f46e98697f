#include "core/model/job_state.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/model/registry.h"

namespace deme {

std::string JobStateName(v1::JobState state) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::JobState_Name(state), "JOB_STATE_"));
}

absl::StatusOr<std::vector<v1::JobState>> JobStatesNamed(const std::string& names) {
  std::vector<std::string> known;
  for (int state = v1::JOB_STATE_QUEUED; state <= v1::JobState_MAX; ++state) {
    known.push_back(JobStateName(static_cast<v1::JobState>(state)));
  }
  std::vector<v1::JobState> states;
  for (const absl::string_view typed : absl::StrSplit(names, ',', absl::SkipWhitespace())) {
    const std::string name = absl::StrReplaceAll(
        absl::AsciiStrToLower(absl::StripAsciiWhitespace(typed)), {{"-", "_"}, {" ", "_"}});
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
      return absl::InvalidArgumentError("a job's state is one of " + absl::StrJoin(known, ", "));
    }
    states.push_back(static_cast<v1::JobState>(v1::JOB_STATE_QUEUED + (found - known.begin())));
  }
  return states;
}

std::vector<v1::WorkerShare> SharesByCpu(const v1::JobStatus& job) {
  std::vector<v1::WorkerShare> shares(job.workers().begin(), job.workers().end());
  std::ranges::stable_sort(shares, std::greater(), &v1::WorkerShare::cpu_seconds);
  return shares;
}

std::string ProgressUnit(const v1::JobStatus& job) {
  if (!job.progress_unit().empty()) return job.progress_unit();
  for (const Model* model : AllModels()) {
    if (model->name == job.model()) return model->progress_unit;
  }
  return "steps";
}

}  // namespace deme
