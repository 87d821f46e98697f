#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "cli/terminal/progress_bar.h"
#include "core/base/status.h"
#include "core/model/job_state.h"
#include "core/results/overview.h"
#include "deme/v1/job.pb.h"

// A job on the terminal, for people or as JSON.
namespace deme::cli {

// Says why the job waits, if it does.
void ShowProgress(const v1::JobStatus& job, ProgressBar& bar);
// ABORTED, with the reason, unless the job is done.
absl::Status ErrorUnlessDone(const v1::JobStatus& job);

// "10/20" or "50%"; "3 min 20 s", or nothing if it is not known; and the owner's name, in brackets
// if it is only a login.
std::string Fraction(const v1::JobStatus& job);
std::string TimeLeft(const v1::JobStatus& job);
std::string OwnerText(const v1::JobStatus& job);
// One line, such as "job 3 is paused at 10/20 runs".
std::string JobSentence(const v1::JobStatus& job);
std::string JobText(const v1::JobStatus& job);

// `folder` is empty if none was written.
nlohmann::ordered_json OutcomeJson(const v1::JobStatus& job, const results::Overview& overview,
                                   const std::string& folder);
std::string OutcomeText(const v1::JobStatus& job, const results::Overview& overview,
                        const std::string& folder);
void PrintOutcome(const v1::JobStatus& job, const results::Overview& overview,
                  const std::string& folder, bool json);

// Prints what a command has to say of each job that it was given. The JSON of several is a list,
// which appears when this object goes.
class JobReports {
 public:
  JobReports(size_t jobs, bool json) : is_list_(json && jobs > 1), json_(json) {}
  ~JobReports();

  void Add(const nlohmann::ordered_json& json, const std::string& text);

 private:
  bool is_list_;
  bool json_;
  nlohmann::ordered_json list_ = nlohmann::ordered_json::array();
};

}  // namespace deme::cli
