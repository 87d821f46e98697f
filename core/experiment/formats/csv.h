#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// Where a table begins. People write titles and notes above it.
struct Header {
  char separator = ',';
  int rows_above = 0;
};
inline constexpr int kMostRowsAboveHeader = 20;

struct CsvRow {
  Place place;
  // Unquoted and trimmed.
  std::vector<std::string> cells;
};

// Gives the rows of a decoded text one by one, without the blank ones.
class CsvRows {
 public:
  // `text` must outlive this.
  CsvRows(const std::string& text, char separator, Place file);

  // A row without cells marks the end.
  absl::StatusOr<CsvRow> Next();

 private:
  absl::StatusOr<std::string> NextCell();

  const std::string& text_;
  char separator_;
  Place place_;
  size_t at_ = 0;
};

}  // namespace deme::input
