#include "core/store/database.h"

#include <sqlite3.h>

#include <cerrno>
#include <system_error>

namespace deme {
namespace {

// Long enough for a process that was just killed to let go of its lock.
constexpr int kLockPatienceMilliseconds = 1000;

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, index, blob.bytes.empty() ? "" : blob.bytes.data(),
                               blob.bytes.size(), SQLITE_STATIC);
  }
};

}  // namespace

absl::Status DamagedFile(const std::string& path, const std::string& sign) {
  return absl::FailedPreconditionError(
      absl::StrCat(path, " is damaged (", sign,
                   "). It was left as it is: restore a copy, or move it aside to start afresh"));
}

bool Row::IsInteger(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_INTEGER;
}

int64_t Row::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Row::Bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (data == nullptr) return {};
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
void Database::Closer::operator()(sqlite3_backup* backup) const { sqlite3_backup_finish(backup); }

absl::StatusOr<Database> Database::Open(const std::string& path, bool create) {
  return OpenWith(path, SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
}

absl::StatusOr<Database> Database::OpenWithoutLocks(const std::string& path) {
  return OpenWith(path, SQLITE_OPEN_READONLY, "unix-none");
}

absl::StatusOr<Database> Database::OpenWith(const std::string& path, int flags, const char* vfs) {
  Database database;
  database.path_ = path;
  sqlite3* connection = nullptr;
  // Debian's SQLite would take a name that starts with "file:" for a URI.
  const std::string plain_path = path.starts_with("file:") ? "./" + path : path;
  const int code =
      sqlite3_open_v2(plain_path.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, vfs);
  database.connection_.reset(connection);
  DEME_RETURN_IF_ERROR(database.StatusOf(code));
  sqlite3_busy_timeout(connection, kLockPatienceMilliseconds);
  return database;
}

bool Database::HasLocks() const {
  // Through SQLite's own descriptor, since closing another would drop this process's locks. Its
  // result cannot tell a missing lock service from a lock that is held, but errno can.
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  if (file == nullptr || file->pMethods == nullptr) return true;
  errno = 0;
  if (file->pMethods->xLock(file, SQLITE_LOCK_SHARED) != SQLITE_OK) {
    return errno != ENOSYS && errno != ENOLCK && errno != EOPNOTSUPP;
  }
  file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
  return true;
}

absl::StatusOr<Database::Copy> Database::StartCopy(Database& target) {
  sqlite3* connection = target.connection_.get();
  Copy copy;
  copy.backup_.reset(sqlite3_backup_init(connection, "main", connection_.get(), "main"));
  if (!copy.backup_) return target.StatusOf(sqlite3_errcode(connection));
  return copy;
}

absl::StatusOr<bool> Database::Copy::Step(int pages) {
  const int code = sqlite3_backup_step(backup_.get(), pages);
  if (code == SQLITE_DONE) return true;
  if (code == SQLITE_OK || code == SQLITE_BUSY || code == SQLITE_LOCKED) return false;
  return absl::InternalError(absl::StrCat("cannot copy the store: ", sqlite3_errstr(code)));
}

absl::Status Database::RunScript(const std::string& sql) {
  return StatusOf(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status Database::Run(const char* sql, Values values, const RowVisitor& visit) {
  auto& prepared = statements_[sql];
  if (!prepared) {
    sqlite3_stmt* fresh = nullptr;
    DEME_RETURN_IF_ERROR(StatusOf(sqlite3_prepare_v2(connection_.get(), sql, -1, &fresh, nullptr)));
    prepared.reset(fresh);
  }
  sqlite3_stmt* statement = prepared.get();
  int index = 0;
  for (const auto& value : values) {
    DEME_RETURN_IF_ERROR(StatusOf(std::visit(Binder{statement, ++index}, value)));
  }
  int code = sqlite3_step(statement);
  while (code == SQLITE_ROW && (!visit || visit(Row(statement)))) code = sqlite3_step(statement);
  absl::Status status = StatusOf(code);
  sqlite3_reset(statement);
  return status;
}

absl::StatusOr<int64_t> Database::Integer(const char* sql, Values values) {
  int64_t value = 0;
  DEME_RETURN_IF_ERROR(Run(sql, values, [&](const Row& row) {
    value = row.Integer(0);
    return false;
  }));
  return value;
}

bool Database::InTransaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

int64_t Database::Changes() const { return sqlite3_changes64(connection_.get()); }

absl::Status Database::StatusOf(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return absl::OkStatus();
  std::string cause = sqlite3_errmsg(connection_.get());
  if (const int error = sqlite3_system_errno(connection_.get());
      error != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN)) {
    cause = std::generic_category().message(error);
  }
  switch (code) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      return absl::FailedPreconditionError(
          absl::StrCat(path_, " is in use by another deme process"));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return Damaged(cause);
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      return absl::FailedPreconditionError(absl::StrCat("cannot open ", path_, ": ", cause));
    case SQLITE_FULL:
      return absl::ResourceExhaustedError(
          absl::StrCat("the disk that holds ", path_,
                       " is full. What was saved is safe: free space and start again"));
    default:
      return absl::InternalError(absl::StrCat("cannot use ", path_, ": ", cause));
  }
}

}  // namespace deme
