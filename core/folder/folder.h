#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/overview.h"
#include "core/store/store.h"
#include "deme/v1/job.pb.h"

namespace deme {

inline constexpr char kManifestName[] = "manifest.json";
inline constexpr char kReportName[] = "report.html";

// Writes a manifest that says `running` into an existing folder. Call it before a run starts or
// resumes, so that a folder left by a crash does not pass for finished.
absl::Status MarkRunning(const std::filesystem::path& folder, const v1::Experiment& experiment);

// Writes all that a folder holds beside its checkpoint: tables, other files, report and, last, the
// manifest. `job` and `results` are those of the checkpoint, which nothing changes meanwhile. Files
// of an earlier state are replaced or removed, and users' own files stay. After an error, such as a
// full disk, the folder is as it was. `report_page` is as `views::ReportHtml` takes it.
absl::StatusOr<results::Overview> WriteResults(const std::filesystem::path& folder,
                                               const v1::Job& job, const StretchSource& results,
                                               std::string_view report_page);

// A result folder's checkpoint, open for reading. The folder may be read-only or unfinished.
struct ResultFolder {
  // NOT_FOUND if `folder` is not a result folder; FAILED_PRECONDITION if it is damaged or in use.
  static absl::StatusOr<ResultFolder> Open(const std::filesystem::path& folder);

  std::filesystem::path path;
  v1::Job job;
  Design design;
  std::unique_ptr<Store> store;
  std::unique_ptr<StretchSource> results;
};

}  // namespace deme
