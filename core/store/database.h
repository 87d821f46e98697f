#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/status.h"

struct sqlite3;
struct sqlite3_backup;
struct sqlite3_stmt;

namespace deme {

struct Blob {
  std::string_view bytes;
};

// The current row of a query. Its views last until the visit ends.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  bool IsInteger(int column) const;
  int64_t Integer(int column) const;
  std::string_view Bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// The error for a file whose contents are not what was written.
absl::Status DamagedFile(const std::string& path, const std::string& sign);

// One SQLite connection, with errors as values and statements prepared once. Not thread-safe.
class Database {
 public:
  using Values = std::initializer_list<std::variant<int64_t, std::string_view, Blob>>;
  // Gives whether to go on to the next row.
  using RowVisitor = std::function<bool(const Row&)>;

  class Copy;

  static absl::StatusOr<Database> Open(const std::string& path, bool create);
  // Never writes, not even to undo a transaction that a crash cut off: its writer may be alive.
  static absl::StatusOr<Database> OpenWithoutLocks(const std::string& path);

  // False if the file system refuses all locks. Ask before the first statement.
  bool HasLocks() const;
  // Both databases must stay where they are while the copy lives.
  absl::StatusOr<Copy> StartCopy(Database& target);

  // Several statements without parameters.
  absl::Status RunScript(const std::string& sql);
  // `sql` is a string literal: its address identifies the prepared statement.
  absl::Status Run(const char* sql, Values values = {}, const RowVisitor& visit = {});
  // The first column of the first row, or 0 without a row.
  absl::StatusOr<int64_t> Integer(const char* sql, Values values = {});

  bool InTransaction() const;
  // Rows that the last statement changed.
  int64_t Changes() const;

  absl::Status Damaged(const std::string& sign) const { return DamagedFile(path_, sign); }
  const std::string& path() const { return path_; }

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
    void operator()(sqlite3_backup* backup) const;
  };

  static absl::StatusOr<Database> OpenWith(const std::string& path, int flags, const char* vfs);
  absl::Status StatusOf(int code) const;

  std::string path_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

// A copy in steps, which follows the writes that its source makes between them.
class Database::Copy {
 public:
  // Gives whether the target is now whole. Does nothing while the source has uncommitted writes.
  absl::StatusOr<bool> Step(int pages);

 private:
  friend class Database;

  std::unique_ptr<sqlite3_backup, Closer> backup_;
};

}  // namespace deme
