#include "core/folder/folder.h"

#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "core/folder/contents.h"
#include "core/folder/manifest.h"
#include "core/folder/staging.h"
#include "core/views/report.h"

namespace deme {

namespace fs = std::filesystem;

absl::Status MarkRunning(const fs::path& folder, const v1::Experiment& experiment) {
  v1::Job job;
  job.mutable_status()->set_state(v1::JOB_STATE_RUNNING);
  *job.mutable_experiment() = experiment;
  Staging staging(folder);
  DEME_RETURN_IF_ERROR(staging.Append(kManifestName, ManifestText(job, nullptr)));
  return staging.Publish(kManifestName);
}

absl::StatusOr<results::Overview> WriteResults(const fs::path& folder, const v1::Job& job,
                                               const StretchSource& results,
                                               std::string_view report_page) {
  DEME_ASSIGN_OR_RETURN(const Design design, Design::Create(job.experiment()));
  Staging staging(folder);
  DEME_ASSIGN_OR_RETURN(
      results::Overview overview,
      MakeContents(design, results, results::kTablesVersion, [&](const FilePiece& piece) {
        return staging.Append(piece.path, piece.bytes);
      }));
  if (job.status().state() != v1::JOB_STATE_DONE) {
    overview.digest.clear();
  } else if (overview.digest.empty()) {
    return absl::DataLossError("the job is marked as done, but some of its runs are missing");
  }
  DEME_ASSIGN_OR_RETURN(const std::string report,
                        views::ReportHtml(report_page, design, job.status(), results));
  DEME_RETURN_IF_ERROR(staging.Append(kReportName, report));
  DEME_RETURN_IF_ERROR(staging.Append(kManifestName, ManifestText(job, &overview)));

  DEME_ASSIGN_OR_RETURN(std::vector<std::string> stale, ListContents(design, folder));
  std::erase_if(stale, [&](const std::string& path) { return staging.Has(path); });
  DEME_RETURN_IF_ERROR(staging.Publish(kManifestName, stale));
  return overview;
}

absl::StatusOr<ResultFolder> ResultFolder::Open(const fs::path& folder) {
  const fs::path checkpoint = folder / kCheckpointName;
  std::error_code error;
  if (!fs::exists(checkpoint, error) && !error) {
    return absl::NotFoundError(absl::StrCat(folder.string(), " is not a result folder: ",
                                            fs::is_directory(folder, error)
                                                ? absl::StrCat("it has no ", kCheckpointName)
                                                : "there is no such folder"));
  }
  DEME_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::OpenToRead(checkpoint));
  DEME_ASSIGN_OR_RETURN(std::vector<v1::Job> jobs, store->Jobs());
  if (jobs.size() != 1) {
    return absl::FailedPreconditionError(
        absl::StrCat(checkpoint.string(), " holds ", jobs.size(), " jobs instead of one"));
  }
  absl::StatusOr<Design> design = Design::Create(jobs.front().experiment());
  DEME_RETURN_IF_ERROR(WithContext(design.status(), checkpoint.string()));
  std::unique_ptr<StretchSource> results = store->Results(jobs.front().status().id());
  return ResultFolder{folder, std::move(jobs.front()), *std::move(design), std::move(store),
                      std::move(results)};
}

}  // namespace deme
