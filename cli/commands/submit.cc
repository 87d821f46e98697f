#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

struct SubmitFlags {
  std::string file;
  std::vector<std::string> assignments;
  std::optional<int64_t> priority;
  std::optional<int64_t> max_threads;
  std::string request_id;
  bool json = false;
  ClientFlags client;
};

absl::Status Submit(SubmitFlags flags) {
  if (flags.priority) flags.assignments.push_back(absl::StrCat("priority=", *flags.priority));
  if (flags.max_threads) {
    flags.assignments.push_back(absl::StrCat("max_threads=", *flags.max_threads));
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadAndWarn(flags.file, flags.assignments));
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags.client.Connect());
  v1::SubmitJobRequest request;
  *request.mutable_experiment() = design.experiment();
  request.set_request_id(flags.request_id.empty() ? RandomToken(16) : flags.request_id);
  DEME_ASSIGN_OR_RETURN(const v1::JobStatus job, client->Submit(request));
  if (flags.json) {
    PrintJson(views::JobJson(job));
  } else {
    Print(absl::StrCat(job.id()));
  }
  return absl::OkStatus();
}

}  // namespace

Command SubmitCommand() {
  auto flags = std::make_shared<SubmitFlags>();
  Command command = {
      .name = "submit",
      .summary = "Give an experiment to a coordinator, and print the job's id.",
      .examples = {"deme submit study.yaml --set replicates=1000",
                   "deme wait \"$(deme submit study.yaml --priority 10)\""},
      .options = {ExperimentOption(&flags->file),
                  SetOption(&flags->assignments),
                  {"--priority", "N",
                   "An owner's jobs share threads in proportion to this, from 1 to 1000.",
                   &flags->priority},
                  {"--max-threads", "N", "The most threads that work on it at once.",
                   &flags->max_threads},
                  {"--request-id", "TEXT",
                   "Submits with the same text make one job, so a script can safely run twice.",
                   &flags->request_id},
                  JsonOption(&flags->json)},
      .run = [flags] { return Submit(*flags); }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace deme::cli
