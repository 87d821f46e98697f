#include <sys/stat.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/draft.h"
#include "cli/terminal/output.h"
#include "core/folder/private_folder.h"
#include "core/folder/staging.h"
#include "core/store/store.h"

namespace deme::cli {
namespace {

struct BackupFlags {
  std::string out;
  ClientFlags client;
};

absl::Status Download(JobClient& client, const std::filesystem::path& folder) {
  std::optional<Staging> staging;
  DEME_RETURN_IF_ERROR(client.BackUp([&](const std::string& piece, bool is_first) {
    if (is_first) staging.emplace(folder);
    return staging->Append(kCoordinatorStoreName, piece);
  }));
  if (!staging) return absl::DataLossError("the coordinator's answer is empty");
  return staging->Publish(kCoordinatorStoreName);
}

absl::StatusOr<size_t> CountJobs(const std::filesystem::path& folder) {
  DEME_ASSIGN_OR_RETURN(const auto store, Store::OpenToRead(folder / kCoordinatorStoreName));
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::JobStatus> jobs, store->Statuses());
  return jobs.size();
}

absl::Status BackUp(JobClient& client, const BackupFlags& flags) {
  return WithDraft(flags.out, [&](DraftFolder& draft) -> absl::Status {
    if (std::error_code ignored; std::filesystem::exists(flags.out, ignored)) {
      DEME_RETURN_IF_ERROR(MakeDataFolderPrivate(flags.out));
    }
    DEME_RETURN_IF_ERROR(MakeDataFolderPrivate(draft.path()));
    umask(S_IRWXG | S_IRWXO);
    DEME_RETURN_IF_ERROR(Download(client, draft.path()));
    DEME_ASSIGN_OR_RETURN(const size_t jobs, CountJobs(draft.path()));
    DEME_RETURN_IF_ERROR(draft.Publish(kCoordinatorStoreName));
    Note(absl::StrCat("Wrote ", flags.out, ", a data folder with ", jobs,
                      jobs == 1 ? " job" : " jobs"));
    return absl::OkStatus();
  });
}

}  // namespace

Command BackupCommand() {
  auto flags = std::make_shared<BackupFlags>();
  return ClientCommand(
      {.name = "backup",
       .summary = "Copy a running coordinator's jobs and results into a new data folder.",
       .examples = {"deme backup --out monday", "deme coordinator --data monday"},
       .options = {{"--out", "DIR", "The new data folder.", &flags->out, true}}},
      flags, BackUp);
}

}  // namespace deme::cli
