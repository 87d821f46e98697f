#pragma once

#include <string>
#include <vector>

#include "cli/terminal/progress_bar.h"
#include "core/base/status.h"
#include "core/model/job_state.h"
#include "core/results/overview.h"
#include "deme/v1/job.pb.h"

// Jobs and workers on the terminal, for people or as JSON.
namespace deme::cli {

// Says why the job waits, if it does.
void ShowProgress(const v1::JobStatus& job, ProgressBar& bar);
// ABORTED, with the reason, unless the job is done.
absl::Status ErrorUnlessDone(const v1::JobStatus& job);

// One line, such as "job 3 is paused at 10/20 runs".
std::string JobSentence(const v1::JobStatus& job);
void PrintJob(const v1::JobStatus& job, bool json);
void PrintJobs(const std::vector<v1::JobStatus>& jobs, bool json);
void PrintWorkers(const std::vector<v1::WorkerStatus>& workers, bool json);
// `folder` is empty if none was written.
void PrintOutcome(const v1::JobStatus& job, const results::Overview& overview,
                  const std::string& folder, bool json);

}  // namespace deme::cli
