#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/status.h"

namespace deme::results {

// A missing value is `std::monostate`; a double is never NaN. A text lasts for the call that it is
// passed to, and may come from a user.
using Cell = std::variant<std::monostate, int64_t, double, std::string_view>;

// One of `Design::Cells` as a number if that would be written the same way, and otherwise as text.
Cell CellOf(const std::string& text);

// Where a table goes: a CSV file, JSON, a terminal. An error stops the reading and is passed on.
class RowSink {
 public:
  virtual ~RowSink() = default;

  // Called once, before any row.
  virtual absl::Status Begin(const std::vector<std::string>& columns) = 0;
  // One cell per column.
  virtual absl::Status Add(std::span<const Cell> row) = 0;
};

}  // namespace deme::results
