#pragma once

// What the page shows and sends that is not about one job's results.

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "deme/v1/job.pb.h"

namespace deme::views {

// `mode` is "coordinator", "folder" or "report".
std::string ServerView(const std::string& mode);
std::string StatusView(const v1::JobStatus& status);
std::string JobsView(const std::vector<v1::JobStatus>& jobs);
std::string WorkersView(const std::vector<v1::WorkerStatus>& workers);

// Every key of an experiment, and a complete default experiment of each model.
absl::StatusOr<std::string> SchemaView();

struct Submission {
  Design design;
  std::string request_id;
};

// Reads {"experiment": TEXT, "files": {NAME: TEXT}, "request_id": TEXT}. The experiment can name
// those files and no others.
absl::StatusOr<Submission> ReadSubmission(const std::string& body);
std::string SubmissionView(const Submission& submission);

// An error with the key and line that it is about.
std::string FaultView(const absl::Status& error);

}  // namespace deme::views
