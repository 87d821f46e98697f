#pragma once

#include <filesystem>
#include <string>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/results/overview.h"
#include "deme/v1/job.pb.h"

namespace deme {

// Of the manifest's keys and the folder's layout.
inline constexpr int kFolderFormatVersion = 1;

// `overview` is null while the folder's tables are missing or out of date. Holds no times or host
// names, so equal results give equal bytes.
std::string ManifestText(const v1::Job& job, const results::Overview* overview);

// What verifying needs of a manifest.
struct Manifest {
  // FAILED_PRECONDITION if it is missing, damaged or of a newer format.
  static absl::StatusOr<Manifest> Read(const std::filesystem::path& folder);

  Design design;
  std::string status;
  // Empty unless the job is done.
  std::string digest;
  // 0 while the tables are missing or out of date.
  int tables_version = 0;
};

}  // namespace deme
