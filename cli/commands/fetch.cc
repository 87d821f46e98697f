#include <memory>
#include <string>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/draft.h"
#include "cli/commands/job_output.h"
#include "core/folder/folder.h"
#include "web/assets.h"

namespace deme::cli {
namespace {

struct FetchFlags {
  int64_t job = 0;
  std::string out;
  bool json = false;
  ClientFlags client;
};

absl::Status Download(const FetchFlags& flags, JobClient& client, DraftFolder& draft) {
  v1::Job job;
  std::unique_ptr<Store> store;
  const auto take = [&](const v1::JobPart& part) -> absl::Status {
    if (part.has_stretch() && store) return store->PutStretch(job.status().id(), part.stretch());
    if (!part.has_job()) return absl::DataLossError("the coordinator's answer makes no sense");
    store.reset();
    DEME_RETURN_IF_ERROR(draft.Clear());
    DEME_ASSIGN_OR_RETURN(store, Store::Open(draft.path() / kCheckpointName));
    job = part.job();
    return store->PutJob(job);
  };
  DEME_RETURN_IF_ERROR(client.Fetch(flags.job, take));
  if (!store) return absl::DataLossError("the coordinator's answer is empty");
  DEME_RETURN_IF_ERROR(store->Commit());
  DEME_ASSIGN_OR_RETURN(
      const results::Overview overview,
      WriteResults(draft.path(), job, *store->Results(job.status().id()), web::ReportPage()));
  store.reset();
  DEME_RETURN_IF_ERROR(draft.Publish(kManifestName));
  PrintOutcome(job.status(), overview, flags.out, flags.json);
  return absl::OkStatus();
}

absl::Status Fetch(const FetchFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags.client.Connect());
  return WithDraft(flags.out, [&](DraftFolder& draft) { return Download(flags, *client, draft); });
}

}  // namespace

Command FetchCommand() {
  auto flags = std::make_shared<FetchFlags>();
  Command command = {.name = "fetch",
                     .summary = "Write a job's results, finished or not, into a new folder.",
                     .examples = {"deme fetch 7 --out results"},
                     .options = {JobOption(&flags->job),
                                 {"--out", "DIR", "The result folder.", &flags->out, true},
                                 JsonOption(&flags->json)},
                     .run = [flags] { return Fetch(*flags); }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace deme::cli
