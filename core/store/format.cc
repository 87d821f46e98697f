#include "core/store/format.h"

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <tuple>

#include "core/math/checksum.h"

namespace deme {
namespace {

constexpr int64_t kApplicationId = 0x64656d65;  // "deme"

// Each takes a store from one version to the next. Every `body` is a sealed message.
constexpr std::array<const char*, kStoreVersion> kMigrations = {R"sql(
  CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, request_id TEXT UNIQUE, body BLOB);
  CREATE TABLE experiments (job INTEGER PRIMARY KEY, body BLOB NOT NULL);

  CREATE TABLE stretches (
    job INTEGER NOT NULL, condition INTEGER NOT NULL, first_replicate INTEGER NOT NULL,
    first_step INTEGER NOT NULL, end_step INTEGER NOT NULL, runs INTEGER NOT NULL,
    failed INTEGER NOT NULL, body BLOB NOT NULL,
    UNIQUE (job, condition, first_replicate, first_step));

  CREATE TABLE states (
    job INTEGER NOT NULL, condition INTEGER NOT NULL, first_replicate INTEGER NOT NULL,
    end_step INTEGER NOT NULL, body BLOB NOT NULL,
    UNIQUE (job, condition, first_replicate, end_step));

  -- The step at which each worker first had a hand in each block.
  CREATE TABLE contributions (
    job INTEGER, condition INTEGER, first_replicate INTEGER, worker TEXT,
    first_step INTEGER NOT NULL,
    PRIMARY KEY (job, condition, first_replicate, worker)) WITHOUT ROWID;

  CREATE TABLE shut_out (worker TEXT PRIMARY KEY, reason TEXT NOT NULL);

  -- Deleted jobs whose results still take up space.
  CREATE TABLE deleted (job INTEGER PRIMARY KEY);
)sql",
                                                                R"sql(
  CREATE TABLE large_records (
    id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, job INTEGER NOT NULL,
    condition INTEGER NOT NULL, first_replicate INTEGER NOT NULL, first_step INTEGER NOT NULL,
    end_step INTEGER NOT NULL);

  CREATE TABLE parts (
    record INTEGER NOT NULL, first_byte INTEGER NOT NULL, body BLOB NOT NULL,
    UNIQUE (record, first_byte));
)sql",
                                                                R"sql(
  CREATE TABLE workers (name TEXT PRIMARY KEY, body BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE people (name TEXT PRIMARY KEY, body BLOB NOT NULL) WITHOUT ROWID;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY, milliseconds INTEGER NOT NULL, job INTEGER NOT NULL,
    worker TEXT NOT NULL, body BLOB NOT NULL);
)sql",
                                                                R"sql(
  CREATE TABLE pieces (
    job INTEGER NOT NULL, condition INTEGER NOT NULL, first_replicate INTEGER NOT NULL,
    step INTEGER NOT NULL, first_item INTEGER NOT NULL, body BLOB NOT NULL,
    UNIQUE (job, condition, first_replicate, step, first_item));
)sql"};

absl::Status CheckVersion(Database& database) {
  DEME_ASSIGN_OR_RETURN(const int64_t application, database.Integer("PRAGMA application_id"));
  DEME_ASSIGN_OR_RETURN(const int64_t version, database.Integer("PRAGMA user_version"));
  if (application != kApplicationId || version < 1) return database.Damaged("not a deme store");
  if (version > kStoreVersion) {
    return absl::FailedPreconditionError(absl::StrCat(database.path(), " has format version ",
                                                      version, ", and this program reads up to ",
                                                      kStoreVersion, ". Use a newer deme"));
  }
  return absl::OkStatus();
}

absl::Status CheckPages(Database& database) {
  std::string verdict;
  DEME_RETURN_IF_ERROR(database.Run("PRAGMA integrity_check(1)", {}, [&](const Row& row) {
    verdict = row.Bytes(0);
    return false;
  }));
  if (verdict == "ok") return absl::OkStatus();
  return database.Damaged(verdict.substr(verdict.rfind('\n') + 1));
}

// Within the caller's transaction, so that a crash leaves the old version whole.
absl::Status Migrate(Database& database) {
  DEME_ASSIGN_OR_RETURN(int64_t version, database.Integer("PRAGMA user_version"));
  for (; version < kStoreVersion; ++version) {
    DEME_RETURN_IF_ERROR(database.RunScript(
        absl::StrCat(kMigrations[version], "PRAGMA user_version = ", version + 1)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status PrepareToWrite(Database& database) {
  // The rollback journal, unlike the write-ahead log, is safe on network file systems. In exclusive
  // mode the first transaction's lock is held until the connection closes.
  DEME_RETURN_IF_ERROR(database.RunScript("PRAGMA locking_mode = EXCLUSIVE"));
  DEME_ASSIGN_OR_RETURN(const int64_t pages, database.Integer("PRAGMA page_count"));
  if (pages == 0) {
    DEME_RETURN_IF_ERROR(
        database.RunScript("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL"));
  }
  DEME_RETURN_IF_ERROR(
      database.RunScript("PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
                         "PRAGMA journal_size_limit = 1000000; PRAGMA cache_size = -16000;"
                         "PRAGMA temp_store = MEMORY; BEGIN EXCLUSIVE"));
  DEME_ASSIGN_OR_RETURN(const int64_t tables,
                        database.Integer("SELECT count(*) FROM sqlite_schema"));
  if (tables == 0) {
    DEME_RETURN_IF_ERROR(
        database.RunScript(absl::StrCat("PRAGMA application_id = ", kApplicationId)));
  } else {
    DEME_RETURN_IF_ERROR(CheckVersion(database));
    DEME_RETURN_IF_ERROR(CheckPages(database));
  }
  DEME_RETURN_IF_ERROR(Migrate(database));
  return database.RunScript("COMMIT");
}

absl::Status PrepareToRead(Database& database) {
  DEME_RETURN_IF_ERROR(database.RunScript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF"));
  return CheckVersion(database);
}

std::string Seal(const google::protobuf::MessageLite& message) {
  std::string sealed(CourseHash::kSize, '\0');
  std::ignore = message.AppendToString(&sealed);  // It fails only far past the limit on a message.
  Checksum(std::string_view(sealed).substr(CourseHash::kSize))
      .bytes()
      .copy(sealed.data(), CourseHash::kSize);
  return sealed;
}

absl::Status Unseal(const Database& database, std::string_view sealed,
                    google::protobuf::MessageLite& message) {
  if (sealed.size() < CourseHash::kSize) return database.Damaged("a record is cut short");
  const std::string_view body = sealed.substr(CourseHash::kSize);
  if (Checksum(body) != CourseHash(sealed)) return database.Damaged("a checksum does not match");
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(body.data()),
                                               static_cast<int>(body.size()));
  if (!message.MergeFromCodedStream(&input)) return database.Damaged("a record is unreadable");
  return absl::OkStatus();
}

}  // namespace deme
