// The store's transactions and jobs. Results are in store_results.cc and store_parts.cc.

#include "core/store/store.h"

#include <optional>
#include <utility>

#include "core/store/opening.h"

// Rows or pages, so that one step of `Reclaim` changes a few megabytes at most.
#define RECLAIM_STEP "256"

namespace deme {
namespace {

// A few tenths of a second of a slow disk.
constexpr size_t kBytesPerCommit = size_t{32} << 20;

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::filesystem::path& file) {
  DEME_ASSIGN_OR_RETURN(Database database, OpenStoreToWrite(file));
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

absl::StatusOr<std::unique_ptr<Store>> Store::OpenToRead(const std::filesystem::path& file) {
  DEME_ASSIGN_OR_RETURN(Database database, OpenStoreToRead(file));
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

absl::Status Store::NoteFailure(absl::Status status) {
  if (!status.ok()) {
    health_ = status;
    if (database_.InTransaction()) database_.Run("ROLLBACK").IgnoreError();
  }
  return status;
}

absl::Status Store::CheckHealth() {
  // A read that fails on the disk makes SQLite roll the writes back too.
  if (health_.ok() && has_writes_ && !database_.InTransaction()) {
    health_ = absl::DataLossError(absl::StrCat(
        "the disk that holds ", database_.path(),
        " failed or is full. What was saved is safe: see to the disk and start again"));
  }
  return health_;
}

absl::Status Store::Write(const char* sql, Database::Values values) {
  DEME_RETURN_IF_ERROR(CheckHealth());
  if (!std::exchange(has_writes_, true)) DEME_RETURN_IF_ERROR(NoteFailure(database_.Run("BEGIN")));
  for (const auto& value : values) {
    if (const Blob* blob = std::get_if<Blob>(&value)) uncommitted_bytes_ += blob->bytes.size();
  }
  return NoteFailure(database_.Run(sql, values));
}

absl::Status Store::Commit() {
  const std::lock_guard lock(mutex_);
  DEME_RETURN_IF_ERROR(CheckHealth());
  uncommitted_bytes_ = 0;
  if (std::exchange(has_writes_, false)) DEME_RETURN_IF_ERROR(NoteFailure(database_.Run("COMMIT")));
  if (after_commit_) after_commit_();
  return absl::OkStatus();
}

bool Store::IsCommitDue() {
  const std::lock_guard lock(mutex_);
  return uncommitted_bytes_ >= kBytesPerCommit || !CheckHealth().ok();
}

absl::StatusOr<bool> Store::Reclaim() {
  const std::lock_guard lock(mutex_);
  DEME_ASSIGN_OR_RETURN(const bool dropped, DropLoosePart());
  if (dropped) return true;
  DEME_ASSIGN_OR_RETURN(const JobId job, database_.Integer("SELECT job FROM deleted"));
  if (job == 0) return false;
  for (const char* sql :
       {"DELETE FROM states WHERE rowid IN"
        " (SELECT rowid FROM states WHERE job = ?1 LIMIT " RECLAIM_STEP ")",
        "DELETE FROM stretches WHERE rowid IN"
        " (SELECT rowid FROM stretches WHERE job = ?1 LIMIT " RECLAIM_STEP ")",
        "DELETE FROM contributions WHERE job = ?1 AND (condition, first_replicate, worker) IN"
        " (SELECT condition, first_replicate, worker FROM contributions"
        "  WHERE job = ?1 LIMIT " RECLAIM_STEP ")"}) {
    DEME_RETURN_IF_ERROR(Write(sql, {job}));
    if (database_.Changes() > 0) return true;
  }
  DEME_RETURN_IF_ERROR(Write("PRAGMA incremental_vacuum(" RECLAIM_STEP ")", {}));
  DEME_ASSIGN_OR_RETURN(const int64_t free_pages, database_.Integer("PRAGMA freelist_count"));
  if (free_pages == 0) DEME_RETURN_IF_ERROR(Write("DELETE FROM deleted WHERE job = ?", {job}));
  return true;
}

void Store::Discard() {
  const std::lock_guard lock(mutex_);
  has_writes_ = false;
  if (database_.InTransaction()) NoteFailure(database_.Run("ROLLBACK")).IgnoreError();
}

absl::Status Store::Health() {
  const std::lock_guard lock(mutex_);
  return CheckHealth();
}

absl::StatusOr<Sealed> Store::FindSealed(const char* sql, Database::Values values) {
  const std::lock_guard lock(mutex_);
  std::optional<Sealed> sealed;
  DEME_RETURN_IF_ERROR(database_.Run(sql, values, [&](const Row& row) {
    sealed = SealedIn(row, 0);
    return false;
  }));
  if (!sealed) return database_.Damaged("a record is missing");
  return *std::move(sealed);
}

absl::StatusOr<JobId> Store::ReserveJob(const std::string& request_id) {
  const std::lock_guard lock(mutex_);
  DEME_RETURN_IF_ERROR(Write("INSERT INTO jobs (request_id) VALUES (nullif(?, ''))", {request_id}));
  return database_.Integer("SELECT last_insert_rowid()");
}

absl::StatusOr<std::optional<JobId>> Store::JobOfRequest(const std::string& request_id) {
  const std::lock_guard lock(mutex_);
  DEME_ASSIGN_OR_RETURN(
      const JobId job, database_.Integer("SELECT id FROM jobs WHERE request_id = ?", {request_id}));
  return job == 0 ? std::nullopt : std::optional(job);
}

absl::Status Store::PutJob(const v1::Job& job) {
  DEME_RETURN_IF_ERROR(PutStatus(job.status()));
  const std::lock_guard lock(mutex_);
  return Write("REPLACE INTO experiments VALUES (?, ?)",
               {job.status().id(), Blob{Seal(job.experiment())}});
}

absl::Status Store::PutStatus(const v1::JobStatus& status) {
  const std::lock_guard lock(mutex_);
  return Write(
      "INSERT INTO jobs (id, body) VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET body = ?2",
      {status.id(), Blob{Seal(status)}});
}

absl::Status Store::DeleteJob(JobId job) {
  const std::lock_guard lock(mutex_);
  ++retractions_[job];
  for (const char* sql : {"DELETE FROM jobs WHERE id = ?", "DELETE FROM experiments WHERE job = ?",
                          "DELETE FROM pieces WHERE job = ?", "INSERT INTO deleted VALUES (?)"}) {
    DEME_RETURN_IF_ERROR(Write(sql, {job}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::JobStatus>> Store::Statuses() {
  return ReadAll<v1::JobStatus>("SELECT body FROM jobs ORDER BY id");
}

absl::StatusOr<Sealed> Store::SealedExperiment(JobId job) {
  return FindSealed("SELECT body FROM experiments WHERE job = ?", {job});
}

absl::StatusOr<v1::Experiment> Store::ExperimentOf(JobId job) {
  DEME_ASSIGN_OR_RETURN(const Sealed sealed, SealedExperiment(job));
  v1::Experiment experiment;
  DEME_RETURN_IF_ERROR(Read(sealed, experiment));
  return experiment;
}

absl::StatusOr<std::vector<v1::Job>> Store::Jobs() {
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::JobStatus> statuses, Statuses());
  std::vector<v1::Job> jobs;
  for (const v1::JobStatus& status : statuses) {
    v1::Job& job = jobs.emplace_back();
    *job.mutable_status() = status;
    DEME_ASSIGN_OR_RETURN(*job.mutable_experiment(), ExperimentOf(status.id()));
  }
  return jobs;
}

}  // namespace deme
