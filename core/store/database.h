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
struct sqlite3_stmt;

namespace deme {

struct Blob {
  std::string_view bytes;
};

// The current row of a query. Its views last until the visit ends.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const;
  std::string_view Bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// One SQLite connection, with errors as values and statements prepared once. Not thread-safe.
class Database {
 public:
  using Values = std::initializer_list<std::variant<int64_t, std::string_view, Blob>>;
  // Gives whether to go on to the next row.
  using RowVisitor = std::function<bool(const Row&)>;

  static absl::StatusOr<Database> Open(const std::string& path, bool create);

  // Several statements without parameters.
  absl::Status RunScript(const std::string& sql);
  // `sql` is a string literal: its address identifies the prepared statement.
  absl::Status Run(const char* sql, Values values = {}, const RowVisitor& visit = {});
  // The first column of the first row, or 0 without a row.
  absl::StatusOr<int64_t> Integer(const char* sql, Values values = {});

  bool InTransaction() const;
  // Rows that the last statement changed.
  int64_t Changes() const;

  // The error for a file whose contents are not what was written.
  absl::Status Damaged(const std::string& sign) const;
  const std::string& path() const { return path_; }

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  absl::Status StatusOf(int code) const;

  std::string path_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace deme
