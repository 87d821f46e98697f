#pragma once

// What the page shows and sends that is not about one job's results.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "deme/v1/job.pb.h"

namespace deme::views {

// `mode` is "coordinator", "folder" or "report". `person` is who has signed in, if anybody.
std::string ServerView(const std::string& mode, const std::string& person = "",
                       bool can_sign_out = false);
std::string StatusView(const v1::JobStatus& status);
std::string JobsView(const std::vector<v1::JobStatus>& jobs);
std::string WorkersView(const std::vector<v1::WorkerStatus>& workers);
// `more` says that there are earlier ones.
std::string EventsView(const std::vector<v1::Event>& events, bool more);

// Every key of an experiment, and a complete default experiment of each model that has one.
std::string SchemaView();

struct Submission {
  Design design;
  std::string request_id;
  // By upload, the path that it stands for. Those that the experiment does not name are left out.
  std::map<std::string, std::string> paths;
  // The keys of a form that were taken out, and that it must therefore hide.
  std::set<std::string> dropped;
};

// Reads {"experiment": FILE, "file_name": TEXT, "files": {NAME: FILE}, "request_id": TEXT}, where
// FILE is TEXT or {"base64": TEXT}. The experiment can name those files and no others. With
// "is_form": true the model's keys without effect are dropped.
absl::StatusOr<Submission> ReadSubmission(const std::string& body);
std::string SubmissionView(const Submission& submission);

// A file's bytes as the text that the reader takes them for.
absl::StatusOr<std::string> TextView(const std::string& bytes);

// An error with the key and line that it is about, and any file that a submission lacks.
std::string FaultView(const absl::Status& error);

}  // namespace deme::views
