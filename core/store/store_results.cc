// The store's stretches, states and contributions.

#include <array>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/freed_memory.h"
#include "core/math/course_hash.h"
#include "core/store/format.h"
#include "core/store/store.h"

// Parameters 1 to 3 of a statement about one block.
#define THE_BLOCK " job = ?1 AND condition = ?2 AND first_replicate = ?3 "

namespace deme {
namespace {

// Beyond this many workers per block, a rollback goes further back than it has to.
constexpr int64_t kMaxRestorePoints = 16;

// A scan holds the store's lock for one page.
constexpr size_t kPageBytes = 1 << 20;
constexpr size_t kPageRows = 256;

Database::Values::value_type BodyOf(const Sealed& sealed) {
  if (sealed.parts) return *sealed.parts;
  return Blob{sealed.bytes};
}

}  // namespace

class Store::JobResults final : public StretchSource {
 public:
  JobResults(Store& store, JobId job) : store_(store), job_(job) {}

  absl::Status Scan(const ScanOptions& options, const Visitor& visit) const override {
    return ScanSealed(options, [&](const SealedStretch& sealed) -> absl::Status {
      MakeRoomFor(static_cast<int64_t>(sealed.body.size));
      v1::Stretch stretch;
      DEME_RETURN_IF_ERROR(store_.Read(sealed.body, stretch));
      if (sealed.states.size > 0) DEME_RETURN_IF_ERROR(store_.Read(sealed.states, stretch));
      return visit(stretch);
    });
  }

  // Messages that follow each other read as one.
  absl::Status Export(const BytesVisitor& visit) const override {
    return ScanSealed({.with_states = true}, [&](const SealedStretch& sealed) -> absl::Status {
      const bool has_states = sealed.states.size > 0;
      const size_t size =
          sealed.body.size + sealed.states.size - (has_states ? 2 : 1) * CourseHash::kSize;
      size_t sent = 0;
      const auto send = [&](std::string_view bytes) {
        return visit(bytes, std::exchange(sent, sent + bytes.size()), size);
      };
      DEME_RETURN_IF_ERROR(store_.ReadMessageBytes(sealed.body, send));
      return has_states ? store_.ReadMessageBytes(sealed.states, send) : absl::OkStatus();
    });
  }

 private:
  struct Cursor {
    // Condition, first replicate and first step.
    std::array<int64_t, 3> after;
    std::optional<int64_t> retractions;
  };

  absl::Status ScanSealed(const ScanOptions& options,
                          const std::function<absl::Status(const SealedStretch&)>& visit) const {
    DEME_ASSIGN_OR_RETURN(const int64_t first_block, FirstBlock(options));
    Cursor cursor{.after = {options.first_condition, first_block, -1}};
    while (true) {
      DEME_ASSIGN_OR_RETURN(const std::vector<SealedStretch> page, NextPage(options, cursor));
      if (page.empty()) return absl::OkStatus();
      for (const SealedStretch& sealed : page) DEME_RETURN_IF_ERROR(visit(sealed));
    }
  }

  // Where to start, so that reading one block of many does not pass over those before it.
  absl::StatusOr<int64_t> FirstBlock(const ScanOptions& options) const {
    if (options.first_replicate == 0) return -1;
    const std::lock_guard lock(store_.mutex_);
    return store_.database_.Integer(
        "SELECT max(first_replicate) FROM stretches "
        "WHERE job = ? AND condition = ? AND first_replicate <= ?",
        {job_, options.first_condition, options.first_replicate});
  }

  absl::StatusOr<std::vector<SealedStretch>> NextPage(const ScanOptions& options,
                                                      Cursor& cursor) const {
    const std::lock_guard lock(store_.mutex_);
    const int64_t retractions = store_.retractions_[job_];
    if (cursor.retractions.value_or(retractions) != retractions) {
      return ResultsChanged();
    }
    cursor.retractions = retractions;

    std::vector<SealedStretch> page;
    size_t bytes = 0;
    DEME_RETURN_IF_ERROR(store_.database_.Run(
        R"sql(
          SELECT condition, first_replicate, first_step, body,
            CASE WHEN ?8 AND NOT failed THEN (
              SELECT CASE WHEN states.end_step = s.end_step THEN states.body END FROM states
              WHERE job = ?1 AND condition = s.condition AND first_replicate = s.first_replicate
              ORDER BY states.end_step DESC LIMIT 1) END
          FROM stretches AS s
          WHERE job = ?1 AND (condition, first_replicate, first_step) > (?2, ?3, ?4)
            AND (condition, first_replicate) < (?5, ?7)
            AND first_replicate + runs > ?6 AND first_replicate < ?7
            AND end_step + failed > ?9 AND first_step < ?10
            AND ?1 NOT IN deleted
          ORDER BY condition, first_replicate, first_step)sql",
        {job_, cursor.after[0], cursor.after[1], cursor.after[2], options.end_condition - 1,
         options.first_replicate, options.end_replicate, int64_t{options.with_states},
         options.first_step, options.end_step},
        [&](const Row& row) {
          cursor.after = {row.Integer(0), row.Integer(1), row.Integer(2)};
          page.push_back({.body = store_.SealedIn(row, 3), .states = store_.SealedIn(row, 4)});
          bytes += page.back().body.size + page.back().states.size;
          return bytes < kPageBytes && page.size() < kPageRows;
        }));
    return page;
  }

  Store& store_;
  JobId job_;
};

std::unique_ptr<StretchSource> Store::Results(JobId job) {
  return std::make_unique<JobResults>(*this, job);
}

absl::StatusOr<SealedStretch> Store::SealStretch(JobId job, v1::Stretch& stretch,
                                                 const std::function<void()>& between_parts) {
  SealedStretch sealed{.block = stretch.block(),
                       .first_step = stretch.first_step(),
                       .end_step = stretch.end_step(),
                       .spent = stretch.spent(),
                       .failed = !stretch.failure().empty()};
  v1::Stretch states;
  states.mutable_states()->Swap(stretch.mutable_states());
  const absl::Cleanup put_back = [&] { states.mutable_states()->Swap(stretch.mutable_states()); };
  DEME_ASSIGN_OR_RETURN(sealed.body, SealInParts(job, sealed, stretch, between_parts));
  if (states.states().empty()) return sealed;
  DEME_ASSIGN_OR_RETURN(sealed.states, SealInParts(job, sealed, states, between_parts));
  return sealed;
}

absl::Status Store::PutStretch(JobId job, v1::Stretch stretch) {
  DEME_ASSIGN_OR_RETURN(const SealedStretch sealed, SealStretch(job, stretch, [] {}));
  return PutStretch(job, sealed, {}, /*finishes=*/true);
}

absl::Status Store::PutStretch(JobId job, const SealedStretch& stretch,
                               const std::set<std::string>& workers, bool finishes) {
  const int64_t condition = stretch.block.condition();
  const int64_t first = stretch.block.first_replicate();

  const std::lock_guard lock(mutex_);
  DEME_RETURN_IF_ERROR(
      Write("INSERT INTO stretches VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            {job, condition, first, stretch.first_step, stretch.end_step, stretch.block.runs(),
             int64_t{stretch.failed}, BodyOf(stretch.body)}));
  if (stretch.failed) return absl::OkStatus();
  for (const std::string& worker : workers) {
    DEME_RETURN_IF_ERROR(Write("INSERT OR IGNORE INTO contributions VALUES (?, ?, ?, ?, ?)",
                               {job, condition, first, worker, stretch.first_step}));
  }
  if (stretch.first_step > 0) {
    DEME_RETURN_IF_ERROR(Write("DELETE FROM states WHERE" THE_BLOCK "AND end_step NOT IN ("
                               "SELECT DISTINCT first_step FROM contributions WHERE" THE_BLOCK
                               "ORDER BY first_step LIMIT ?4)",
                               {job, condition, first, finishes ? 0 : kMaxRestorePoints}));
  }
  if (stretch.states.size == 0) return absl::OkStatus();
  return Write("INSERT INTO states VALUES (?, ?, ?, ?, ?)",
               {job, condition, first, stretch.end_step, BodyOf(stretch.states)});
}

absl::Status Store::Truncate(JobId job, int64_t condition, int64_t first_replicate, int64_t step) {
  for (const char* sql : {"DELETE FROM contributions WHERE" THE_BLOCK "AND first_step >= ?4",
                          "DELETE FROM states WHERE" THE_BLOCK "AND end_step > ?4",
                          "DELETE FROM stretches WHERE" THE_BLOCK "AND first_step >= ?4"}) {
    DEME_RETURN_IF_ERROR(Write(sql, {job, condition, first_replicate, step}));
    if (database_.Changes() > 0) ++retractions_[job];
  }
  return Write("DELETE FROM pieces WHERE" THE_BLOCK, {job, condition, first_replicate});
}

absl::Status Store::DropBlock(JobId job, const v1::Block& block) {
  const std::lock_guard lock(mutex_);
  return Truncate(job, block.condition(), block.first_replicate(), 0);
}

absl::Status Store::DropFailures(JobId job) {
  const std::lock_guard lock(mutex_);
  DEME_RETURN_IF_ERROR(Write("DELETE FROM stretches WHERE job = ? AND failed", {job}));
  if (database_.Changes() > 0) ++retractions_[job];
  return absl::OkStatus();
}

absl::StatusOr<int64_t> Store::EndCondition(JobId job) {
  const std::lock_guard lock(mutex_);
  return database_.Integer("SELECT max(condition) + 1 FROM stretches WHERE job = ?", {job});
}

absl::StatusOr<std::vector<BlockProgress>> Store::Blocks(JobId job, int64_t condition) {
  const std::lock_guard lock(mutex_);
  std::vector<BlockProgress> blocks;
  DEME_RETURN_IF_ERROR(database_.Run(
      R"sql(
        SELECT first_replicate, runs, max(end_step), max(failed),
          (SELECT max(states.end_step) FROM states
           WHERE job = ?1 AND condition = ?2 AND first_replicate = s.first_replicate)
        FROM stretches AS s WHERE job = ?1 AND condition = ?2
        GROUP BY first_replicate ORDER BY first_replicate)sql",
      {job, condition}, [&](const Row& row) {
        blocks.push_back({.first_replicate = row.Integer(0),
                          .runs = row.Integer(1),
                          .end_step = row.Integer(2),
                          .failed = row.Integer(3) != 0,
                          .has_states = row.Integer(4) == row.Integer(2)});
        return true;
      }));
  return blocks;
}

absl::StatusOr<v1::Stretch> Store::LastStretch(JobId job, const v1::Block& block) {
  DEME_ASSIGN_OR_RETURN(
      const Sealed sealed,
      FindSealed("SELECT body FROM stretches WHERE" THE_BLOCK "ORDER BY first_step DESC",
                 {job, block.condition(), block.first_replicate()}));
  v1::Stretch stretch;
  DEME_RETURN_IF_ERROR(Read(sealed, stretch));
  return stretch;
}

absl::StatusOr<Sealed> Store::LastStates(JobId job, const v1::Block& block) {
  return FindSealed("SELECT body FROM states WHERE" THE_BLOCK "ORDER BY end_step DESC",
                    {job, block.condition(), block.first_replicate()});
}

absl::StatusOr<bool> Store::HasContributed(JobId job, const std::string& worker) {
  const std::lock_guard lock(mutex_);
  DEME_ASSIGN_OR_RETURN(
      const int64_t found,
      database_.Integer("SELECT 1 FROM contributions WHERE job = ? AND worker = ?", {job, worker}));
  return found != 0;
}

absl::Status Store::RollBack(JobId job, const std::string& worker) {
  const std::lock_guard lock(mutex_);
  std::vector<std::array<int64_t, 3>> restore_points;
  DEME_RETURN_IF_ERROR(database_.Run(
      R"sql(
        SELECT condition, first_replicate,
          (SELECT max(end_step) FROM states
           WHERE job = ?1 AND condition = c.condition AND first_replicate = c.first_replicate
             AND end_step <= c.first_step)
        FROM contributions AS c WHERE job = ?1 AND worker = ?2)sql",
      {job, worker}, [&](const Row& row) {
        restore_points.push_back({row.Integer(0), row.Integer(1), row.Integer(2)});
        return true;
      }));
  for (const auto& [condition, first_replicate, step] : restore_points) {
    DEME_RETURN_IF_ERROR(Truncate(job, condition, first_replicate, step));
  }
  return absl::OkStatus();
}

}  // namespace deme
