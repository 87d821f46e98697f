#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/stop_signal.h"
#include "core/folder/folder.h"
#include "core/folder/new_folder.h"
#include "web/assets.h"

namespace deme::cli {
namespace {

namespace fs = std::filesystem;

struct FetchFlags {
  int64_t job = 0;
  std::string out;
  bool json = false;
  ClientFlags client;
};

// A result folder in the making, under a hidden name until it is whole.
class Download {
 public:
  // A folder that exists, empty, may be a mount point or somebody's working directory, so it is
  // filled and not replaced.
  explicit Download(const fs::path& out) {
    std::error_code ignored;
    out_ = fs::absolute(out, ignored);
    while (!out_.has_filename() && out_.has_relative_path()) out_ = out_.parent_path();
    fills_ = fs::exists(out_, ignored);
    draft_ = (fills_ ? out_ : out_.parent_path()) / (".deme-fetch-" + RandomToken(4));
  }
  ~Download() { Discard(); }

  absl::Status Take(const v1::JobPart& part) {
    if (AwaitStopSignal(0)) return absl::AbortedError("stopped; nothing was written");
    if (part.has_stretch() && store_) return store_->PutStretch(job_.status().id(), part.stretch());
    if (!part.has_job()) return absl::DataLossError("the coordinator's answer makes no sense");
    Discard();
    DEME_RETURN_IF_ERROR(folders_.Create(draft_));
    CatchStopSignals();
    DEME_ASSIGN_OR_RETURN(store_, Store::Open(draft_ / kCheckpointName));
    job_ = part.job();
    return store_->PutJob(job_);
  }

  absl::StatusOr<results::Overview> Finish() {
    if (!store_) return absl::DataLossError("the coordinator's answer is empty");
    DEME_RETURN_IF_ERROR(store_->Commit());
    DEME_ASSIGN_OR_RETURN(
        results::Overview overview,
        WriteResults(draft_, job_, *store_->Results(job_.status().id()), web::ReportPage()));
    store_.reset();
    DEME_RETURN_IF_ERROR(Publish());
    return overview;
  }

  const v1::JobStatus& status() const { return job_.status(); }

 private:
  absl::Status Publish() const {
    std::error_code error;
    if (fills_) {
      std::vector<fs::path> entries(fs::directory_iterator(draft_, error), {});
      std::ranges::partition(entries,
                             [](const fs::path& at) { return at.filename() != kManifestName; });
      if (std::distance(fs::directory_iterator(out_, error), {}) != 1) return CheckVacant(out_);
      for (const fs::path& entry : entries) {
        if (!error) fs::rename(entry, out_ / entry.filename(), error);
      }
    } else {
      // This fails if something has appeared there meanwhile, other than an empty folder.
      fs::rename(draft_, out_, error);
    }
    if (error) return absl::DataLossError(absl::StrCat(out_.string(), ": ", error.message()));
    if (const int parent = open(draft_.parent_path().c_str(), O_RDONLY | O_CLOEXEC); parent >= 0) {
      fsync(parent);
      close(parent);
    }
    return absl::OkStatus();
  }

  void Discard() {
    store_.reset();
    std::error_code ignored;
    fs::remove_all(draft_, ignored);
  }

  fs::path out_;
  fs::path draft_;
  bool fills_ = false;
  NewFolders folders_;
  v1::Job job_;
  std::unique_ptr<Store> store_;
};

absl::Status Fetch(const FetchFlags& flags) {
  DEME_RETURN_IF_ERROR(CheckVacant(flags.out));
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags.client.Connect());
  Download download(flags.out);
  DEME_RETURN_IF_ERROR(
      client->Fetch(flags.job, [&](const v1::JobPart& part) { return download.Take(part); }));
  DEME_ASSIGN_OR_RETURN(const results::Overview overview, download.Finish());
  PrintOutcome(download.status(), overview, flags.out, flags.json);
  return absl::OkStatus();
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
