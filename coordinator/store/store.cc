// The store's transactions, jobs and workers. Results are in store_results.cc.

#include "coordinator/store/store.h"

#include "coordinator/store/format.h"
#include "coordinator/store/shared_locks.h"

namespace deme {

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::filesystem::path& file) {
  DEME_RETURN_IF_ERROR(CheckLocksAreShared(file));
  DEME_ASSIGN_OR_RETURN(Database database, Database::Open(file, /*create=*/true));
  DEME_RETURN_IF_ERROR(PrepareToWrite(database));
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

absl::StatusOr<std::unique_ptr<Store>> Store::OpenToRead(const std::filesystem::path& file) {
  DEME_ASSIGN_OR_RETURN(Database database, Database::Open(file, /*create=*/false));
  DEME_RETURN_IF_ERROR(PrepareToRead(database));
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

absl::Status Store::NoteFailure(absl::Status status) {
  if (!status.ok()) {
    health_ = status;
    if (database_.InTransaction()) database_.Run("ROLLBACK").IgnoreError();
  }
  return status;
}

absl::Status Store::Write(const char* sql, Database::Values values) {
  DEME_RETURN_IF_ERROR(health_);
  if (!database_.InTransaction()) DEME_RETURN_IF_ERROR(NoteFailure(database_.Run("BEGIN")));
  return NoteFailure(database_.Run(sql, values));
}

absl::Status Store::Commit() {
  const std::lock_guard lock(mutex_);
  if (!database_.InTransaction()) return health_;
  return NoteFailure(database_.Run("COMMIT"));
}

void Store::Discard() {
  const std::lock_guard lock(mutex_);
  if (database_.InTransaction()) NoteFailure(database_.Run("ROLLBACK")).IgnoreError();
}

absl::Status Store::Health() {
  const std::lock_guard lock(mutex_);
  return health_;
}

absl::Status Store::ReadMessage(const char* sql, Database::Values values,
                                google::protobuf::MessageLite& message) {
  const std::lock_guard lock(mutex_);
  absl::Status read = database_.Damaged("a record is missing");
  DEME_RETURN_IF_ERROR(database_.Run(sql, values, [&](const Row& row) {
    read = Unseal(database_, row.Bytes(0), message);
    return false;
  }));
  return read;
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
                          "DELETE FROM stretches WHERE job = ?", "DELETE FROM states WHERE job = ?",
                          "DELETE FROM contributions WHERE job = ?"}) {
    DEME_RETURN_IF_ERROR(Write(sql, {job}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::JobStatus>> Store::Statuses() {
  const std::lock_guard lock(mutex_);
  std::vector<v1::JobStatus> statuses;
  absl::Status read;
  DEME_RETURN_IF_ERROR(database_.Run("SELECT body FROM jobs ORDER BY id", {}, [&](const Row& row) {
    read = Unseal(database_, row.Bytes(0), statuses.emplace_back());
    return read.ok();
  }));
  DEME_RETURN_IF_ERROR(read);
  return statuses;
}

absl::StatusOr<v1::Experiment> Store::ExperimentOf(JobId job) {
  v1::Experiment experiment;
  DEME_RETURN_IF_ERROR(
      ReadMessage("SELECT body FROM experiments WHERE job = ?", {job}, experiment));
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

absl::Status Store::ShutOut(const std::string& worker, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  return Write("REPLACE INTO shut_out VALUES (?, ?)", {worker, reason});
}

absl::StatusOr<std::map<std::string, std::string>> Store::ShutOutWorkers() {
  const std::lock_guard lock(mutex_);
  std::map<std::string, std::string> reasons;
  DEME_RETURN_IF_ERROR(
      database_.Run("SELECT worker, reason FROM shut_out", {}, [&](const Row& row) {
        reasons.emplace(row.Bytes(0), row.Bytes(1));
        return true;
      }));
  return reasons;
}

}  // namespace deme
