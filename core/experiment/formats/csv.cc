#include "core/experiment/formats/csv.h"

#include <algorithm>

#include "core/base/unicode.h"
#include "core/experiment/formats/wording.h"

namespace deme::input {
namespace {

// As many as a spreadsheet has.
constexpr size_t kMaxColumns = 16'384;

}  // namespace

absl::Status CsvRow::Unheaded(size_t column) const {
  return place.Error(
      "", absl::StrCat(Quote(cells[column]), " in column ", column + 1,
                       " has no heading; decimal commas need quotes, or semicolons between cells"));
}

CsvRows::CsvRows(const std::string& text, char separator, Place file)
    : text_(text), separator_(separator), place_(std::move(file)) {
  place_.line = 1;
}

absl::StatusOr<std::string> CsvRows::NextCell() {
  std::string cell;
  at_ = std::min(text_.find_first_not_of(' ', at_), text_.size());
  if (text_[at_] == '"') {
    while (true) {
      const size_t close = text_.find('"', at_ + 1);
      if (close == std::string::npos) return place_.Error("", "a quote is never closed");
      cell.append(text_, at_ + 1, close - at_ - 1);
      at_ = close + 1;
      if (text_[at_] != '"') break;
      cell += '"';
    }
    place_.line += static_cast<int>(std::ranges::count(cell, '\n'));
  }
  while (at_ < text_.size() && text_[at_] != separator_ && text_[at_] != '\n') cell += text_[at_++];
  return Trimmed(cell);
}

absl::StatusOr<CsvRow> CsvRows::Next() {
  CsvRow row;
  while (at_ < text_.size()) {
    row.place = place_;
    do {
      if (row.cells.size() == kMaxColumns) {
        return place_.Error("", absl::StrCat("more than ", kMaxColumns, " columns"));
      }
      DEME_ASSIGN_OR_RETURN(row.cells.emplace_back(), NextCell());
    } while (at_ < text_.size() && text_[at_++] == separator_);
    ++place_.line;
    if (!std::ranges::all_of(row.cells, &std::string::empty)) break;
    row.cells.clear();
  }
  return row;
}

}  // namespace deme::input
