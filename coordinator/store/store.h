#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/run/stretch_source.h"
#include "deme/v1/job.pb.h"

namespace deme {

// A coordinator's data folder holds the first; a result folder holds the second, with one job.
inline constexpr char kCoordinatorStoreName[] = "store.db";
inline constexpr char kCheckpointName[] = "checkpoint.db";

// Jobs and their results in one SQLite file. Safe to share between threads. Writes gather in a
// transaction, which reads already see, until `Commit`.
class Store {
 public:
  // Creates the file if need be, and keeps it locked against other processes. A file that is in
  // use, damaged, or of a newer format gives FAILED_PRECONDITION and is left untouched.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& file);
  // Never writes, so the folder may be read-only.
  static absl::StatusOr<std::unique_ptr<Store>> OpenToRead(const std::filesystem::path& file);
  ~Store();

  // In order of id.
  absl::StatusOr<std::vector<v1::Job>> Jobs();
  // Valid while the store lives.
  std::unique_ptr<StretchSource> Results(int64_t job);

  absl::Status PutJob(const v1::Job& job);
  // A stretch's states replace those of the block's earlier stretches.
  absl::Status PutStretch(int64_t job, const v1::Stretch& stretch);
  // On return, all earlier writes are on disk.
  absl::Status Commit();
};

}  // namespace deme
