// The store's pieces: a program's runs, or trainings, in rounds that no stretch has yet.

#include "core/store/format.h"
#include "core/store/store.h"

namespace deme {

absl::Status Store::KeepPiece(JobId job, const v1::Block& run, const v1::KeptPiece& piece,
                              const std::string& worker) {
  const std::string body = Seal(piece);
  const std::lock_guard lock(mutex_);
  DEME_RETURN_IF_ERROR(Write(
      R"sql(
        INSERT OR IGNORE INTO contributions SELECT ?1, ?2, ?3, ?4, coalesce(max(end_step), 0)
        FROM stretches WHERE job = ?1 AND condition = ?2 AND first_replicate = ?3)sql",
      {job, run.condition(), run.first_replicate(), worker}));
  return Write(
      "INSERT OR REPLACE INTO pieces VALUES (?, ?, ?, ?, ?, ?)",
      {job, run.condition(), run.first_replicate(), piece.step(), piece.first_item(), Blob{body}});
}

absl::StatusOr<std::vector<v1::KeptPiece>> Store::KeptPieces(JobId job, const v1::Block& run) {
  return ReadAll<v1::KeptPiece>(
      "SELECT body FROM pieces WHERE job = ? AND condition = ? AND first_replicate = ?",
      {job, run.condition(), run.first_replicate()});
}

absl::Status Store::DropPieces(JobId job, const v1::Block& run, int64_t end_step) {
  const std::lock_guard lock(mutex_);
  return Write(
      "DELETE FROM pieces WHERE job = ? AND condition = ? AND first_replicate = ? AND step < ?",
      {job, run.condition(), run.first_replicate(), end_step});
}

}  // namespace deme
