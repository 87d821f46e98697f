#include <memory>
#include <string>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/draft.h"
#include "cli/commands/job_output.h"
#include "coordinator/client/download.h"

namespace deme::cli {
namespace {

struct FetchFlags {
  int64_t job = 0;
  std::string out;
  bool json = false;
  ClientFlags client;
};

absl::Status Fetch(JobClient& client, const FetchFlags& flags) {
  return WithDraft(flags.out, [&](DraftFolder& draft) -> absl::Status {
    Watch watch;
    DEME_ASSIGN_OR_RETURN(const Downloaded got, Download(client, flags.job, draft, watch));
    PrintOutcome(got.job.status(), got.overview, flags.out, flags.json);
    return absl::OkStatus();
  });
}

}  // namespace

Command FetchCommand() {
  auto flags = std::make_shared<FetchFlags>();
  return ClientCommand({.name = "fetch",
                        .summary = "Write a job's results, finished or not, into a new folder.",
                        .examples = {"deme fetch 7 --out results"},
                        .options = {JobOption(&flags->job),
                                    {"--out", "DIR", "The result folder.", &flags->out, true},
                                    JsonOption(&flags->json)}},
                       flags, Fetch);
}

}  // namespace deme::cli
