#pragma once

// Where a table of observations is within a text, and which of its columns hold the times.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/csv.h"

namespace deme::input {

struct TableLayout {
  // A space stands for any run of spaces and tabs.
  char separator = ',';
  // Rows that are not blank, with the header.
  int rows_above_data = 0;
  Place place;
  // That of a column of row names is empty. Without a header, they are the columns' numbers.
  std::vector<std::string> headings;
  // The first row with a number in it.
  std::vector<std::string> first_row;
};

// `named` are headings, or numbers of columns, that the table is known to have.
absl::StatusOr<TableLayout> FindLayout(const std::string& text, const Place& file,
                                       const std::vector<std::string>& named);

// Visits each row below the header, apart from comments.
absl::Status ForEachRow(const std::string& text, const TableLayout& layout,
                        const std::function<absl::Status(const CsvRow&)>& visit);

// With either decimal mark, and perhaps with its thousands set apart.
bool LooksLikeNumber(const std::string& cell);

// What a heading of times counts, such as "hour" or "date". Empty for any other heading.
std::string TimeWordOf(const std::string& heading);

// Whether a column is of times, by its heading or its first cell.
bool HoldsTimes(const TableLayout& layout, size_t column);
bool HoldsRowNames(const TableLayout& layout, size_t column);

// The columns that together give a row's time.
struct TimeColumns {
  std::vector<size_t> columns;
  // Has `$0`, `$1` and so on for their cells.
  std::string pattern = "$0";

  std::string TimeIn(const std::vector<std::string>& cells) const;
};

// Among the columns that are not `taken`. Row names serve if there are no others.
absl::StatusOr<TimeColumns> FindTimeColumns(const TableLayout& layout,
                                            const std::vector<size_t>& taken);

}  // namespace deme::input
