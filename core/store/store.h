#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/model/stretch_source.h"
#include "core/store/database.h"
#include "core/store/format.h"
#include "core/store/ledger.h"
#include "deme/v1/job.pb.h"

namespace deme {

// A coordinator's data folder holds the first; a result folder holds the second, with one job.
inline constexpr char kCoordinatorStoreName[] = "store.db";
inline constexpr char kCheckpointName[] = "checkpoint.db";

inline constexpr int64_t kKeptEvents = 100'000;

// 0 or empty matches all.
struct EventFilter {
  double from_unix_seconds = 0;
  JobId job = 0;
  std::string worker;
  int64_t limit = kKeptEvents;
};

// Jobs and their results in one SQLite file. Safe to share between threads. Writes gather in a
// transaction, which reads already see, until `Commit`.
class Store final : public Ledger {
 public:
  // Creates the file if need be, and keeps it locked against other processes. A file that is in
  // use, empty, damaged, or of a newer format gives FAILED_PRECONDITION and is left untouched.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& file);
  // Changes nothing, so the folder may be read-only, or on a file system without locks.
  static absl::StatusOr<std::unique_ptr<Store>> OpenToRead(const std::filesystem::path& file);

  // In order of id.
  absl::StatusOr<std::vector<v1::Job>> Jobs();
  // The quick half of `ExperimentOf`. `Read` is the slow one.
  absl::StatusOr<Sealed> SealedExperiment(JobId job);
  // Valid while the store lives. A scan during which results are taken back gives ABORTED.
  std::unique_ptr<StretchSource> Results(JobId job);

  // The newest that match, oldest first.
  absl::StatusOr<std::vector<v1::Event>> Events(const EventFilter& filter);
  absl::StatusOr<std::vector<v1::Person>> People();
  absl::Status PutPerson(const v1::Person& person);
  absl::Status DropPerson(const std::string& name);

  // For copying a job. A stretch's states replace those of the block's earlier stretches.
  absl::Status PutStretch(JobId job, v1::Stretch stretch);

  // On return, all earlier writes are on disk.
  absl::Status Commit();
  // Whether so much has been written since the last commit that more would make the next one slow.
  bool IsCommitDue();
  // Takes one small step towards giving back the space of deleted jobs and replaced states, and
  // says whether there was one to take. Committing after each keeps the journal small enough for a
  // nearly full disk.
  absl::StatusOr<bool> Reclaim();
  // Gives back all the space of replaced states at once, and commits.
  absl::Status Shrink();
  // Forgets the writes since the last commit, as a crash would. A simulated cluster needs it,
  // since a store in memory cannot be opened again.
  void Discard();
  // The first error of a write. It discards the transaction, and all later writes give it again.
  absl::Status Health();

  using PieceVisitor = std::function<absl::Status(const std::string& piece, bool more)>;
  // Gives the bytes of a store as this one was at some commit, and holds no other call up. It first
  // makes a copy on the same disk, for as long as `is_wanted`.
  absl::Status BackUp(const std::function<bool()>& is_wanted, const PieceVisitor& visit);

  absl::StatusOr<JobId> ReserveJob(const std::string& request_id) override;
  absl::StatusOr<std::optional<JobId>> JobOfRequest(const std::string& request_id) override;
  absl::Status PutJob(const v1::Job& job) override;
  absl::Status PutStatus(const v1::JobStatus& status) override;
  absl::Status DeleteJob(JobId job) override;
  absl::StatusOr<std::vector<v1::JobStatus>> Statuses() override;
  absl::StatusOr<v1::Experiment> ExperimentOf(JobId job) override;
  absl::Status ShutOut(const std::string& worker, const std::string& reason) override;
  absl::StatusOr<std::map<std::string, std::string>> ShutOutWorkers() override;
  absl::Status PutWorker(const v1::WorkerStatus& worker) override;
  absl::Status DropWorker(const std::string& name) override;
  absl::StatusOr<std::vector<v1::WorkerStatus>> Workers() override;
  absl::Status AddEvent(const v1::Event& event) override;

  absl::StatusOr<SealedStretch> SealStretch(JobId job, v1::Stretch& stretch,
                                            const std::function<void()>& between_parts) override;
  absl::Status Read(const Sealed& sealed, google::protobuf::MessageLite& message) override;
  absl::Status PutStretch(JobId job, const SealedStretch& stretch,
                          const std::set<std::string>& workers, bool finishes) override;
  absl::Status DropBlock(JobId job, const v1::Block& block) override;
  absl::Status DropFailures(JobId job) override;
  absl::StatusOr<int64_t> EndCondition(JobId job) override;
  absl::StatusOr<std::vector<BlockProgress>> Blocks(JobId job, int64_t condition) override;
  absl::StatusOr<v1::Stretch> LastStretch(JobId job, const v1::Block& block) override;
  absl::StatusOr<Sealed> LastStates(JobId job, const v1::Block& block) override;
  absl::Status KeepPiece(JobId job, const v1::Block& run, const v1::KeptPiece& piece,
                         const std::string& worker) override;
  absl::StatusOr<std::vector<v1::KeptPiece>> KeptPieces(JobId job, const v1::Block& run) override;
  absl::Status DropPieces(JobId job, const v1::Block& run, int64_t end_step) override;
  absl::StatusOr<bool> HasContributed(JobId job, const std::string& worker) override;
  absl::Status RollBack(JobId job, const std::string& worker) override;

 private:
  class JobResults;

  explicit Store(Database database) : database_(std::move(database)) {}

  // These need `mutex_`.
  absl::Status CheckHealth();
  absl::Status Write(const char* sql, Database::Values values);
  absl::Status NoteFailure(absl::Status status);
  // Drops what the block did from `step` on.
  absl::Status Truncate(JobId job, int64_t condition, int64_t first_replicate, int64_t step);
  // Drops one part that nothing refers to, and says whether there was one.
  absl::StatusOr<bool> DropLoosePart();
  std::shared_ptr<const int64_t> HoldParts(int64_t record);
  Sealed SealedIn(const Row& row, int column);

  // The rest take the lock themselves.
  using PartVisitor = std::function<absl::Status(std::string_view)>;
  // A large record's bytes, as they are stored.
  absl::Status ReadParts(const Sealed& sealed, const PartVisitor& visit);
  // Any message's bytes without the checksum, which is checked before the last part is given.
  absl::Status ReadMessageBytes(const Sealed& sealed, const PartVisitor& visit);

  absl::Status CopyTo(Database& target, const std::function<bool()>& is_wanted);

  // The small messages in the first column of the query's rows.
  template <typename Message>
  absl::StatusOr<std::vector<Message>> ReadAll(const char* sql, Database::Values values = {}) {
    const std::lock_guard lock(mutex_);
    std::vector<Message> messages;
    absl::Status read;
    DEME_RETURN_IF_ERROR(database_.Run(sql, values, [&](const Row& row) {
      read = Unseal(database_, row.Bytes(0), messages.emplace_back());
      return read.ok();
    }));
    DEME_RETURN_IF_ERROR(read);
    return messages;
  }
  // The sealed message in the first column of the query's first row.
  absl::StatusOr<Sealed> FindSealed(const char* sql, Database::Values values);
  // Seals a message of the stretch `owner`. A large one is written in parts, and never copied
  // whole.
  absl::StatusOr<Sealed> SealInParts(JobId job, const SealedStretch& owner,
                                     const google::protobuf::MessageLite& message,
                                     const std::function<void()>& between_parts);

  std::mutex mutex_;
  Database database_;
  absl::Status health_;
  bool has_writes_ = false;
  // Advances the backup that is being made, if one is.
  std::function<void()> after_commit_;
  size_t uncommitted_bytes_ = 0;
  // Large records that are being written or read, by id.
  std::map<int64_t, std::weak_ptr<const int64_t>> held_parts_;
  // Counts the times that each job's results were taken back, so that scans can notice.
  std::map<JobId, int64_t> retractions_;
};

}  // namespace deme
