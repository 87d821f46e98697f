#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

struct CsvRow {
  Place place;
  // Unquoted and trimmed.
  std::vector<std::string> cells;

  // The error for a cell that is not empty, in a column without a heading.
  absl::Status Unheaded(size_t column) const;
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
