#include "core/experiment/target_table.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "core/experiment/formats/dates.h"
#include "core/experiment/formats/decimal_marks.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/target_cells.h"
#include "core/experiment/target_layout.h"
#include "core/model/target_course.h"

namespace deme::input {
namespace {

bool HoldsNotes(const std::string& heading) {
  static const std::set<std::string> names = {"",        "note",     "notes",
                                              "comment", "comments", "remarks"};
  return heading.starts_with('#') || names.contains(PlainName(heading));
}

// By its heading, by that without a unit, or by its number.
absl::StatusOr<size_t> FindColumn(const TableLayout& layout, const std::string& typed) {
  const std::vector<std::string>& headings = layout.headings;
  using Spelling = std::string (*)(const std::string&);
  for (const Spelling spelt :
       {+[](const std::string& name) { return name; }, PlainName, BareName}) {
    const auto count = std::ranges::count(headings, spelt(typed), spelt);
    if (count == 1) return std::ranges::find(headings, spelt(typed), spelt) - headings.begin();
    if (count == 0) continue;
    return layout.place.Error(
        "target_columns", Quote(typed) + " heads several columns; give the number of one, from 1");
  }
  size_t number = 0;
  if (absl::SimpleAtoi(typed, &number) && number >= 1 && number <= headings.size())
    return number - 1;
  const std::vector<std::string> first(headings.begin(),
                                       headings.begin() + std::min<int>(std::ssize(headings), 30));
  return layout.place.Error("target_columns",
                            Quote(typed) + " is an " + Unknown("column", typed, first));
}

// Gathers the cells of the columns that matter.
class TableReader {
 public:
  TableReader(TableLayout layout, const TableHints& hints)
      : layout_(std::move(layout)), hints_(hints) {}

  absl::StatusOr<v1::Target> Read(const std::string& text) {
    DEME_RETURN_IF_ERROR(ChooseColumns());
    DEME_RETURN_IF_ERROR(ForEachRow(text, layout_, [&](const CsvRow& row) { return Add(row); }));
    DEME_RETURN_IF_ERROR(SettleNumbers());
    v1::Target target;
    ReadTimeHeading(times_.key, target);
    DEME_RETURN_IF_ERROR(ReadTargetTimes(times_, target));
    DEME_RETURN_IF_ERROR(CheckNotRowNumbers(target));
    for (const Node& column : series_) DEME_RETURN_IF_ERROR(ReadTargetSeries(column, target));
    return target;
  }

 private:
  Node NewColumn(const std::string& heading) const {
    return {.kind = Node::Kind::kList, .place = layout_.place, .key = heading};
  }

  absl::Status ChooseColumns() {
    for (const std::string& typed : hints_.columns) {
      DEME_ASSIGN_OR_RETURN(columns_.emplace_back(), FindColumn(layout_, typed));
      series_.push_back(NewColumn(typed));
    }
    if (hints_.time_column.empty()) {
      DEME_ASSIGN_OR_RETURN(time_, FindTimeColumns(layout_, columns_));
      const std::string& heading = layout_.headings[time_.columns[0]];
      times_ = NewColumn(time_.columns.size() > 1 ? "date" : heading.empty() ? "time" : heading);
    } else {
      DEME_ASSIGN_OR_RETURN(time_.columns.emplace_back(), FindColumn(layout_, hints_.time_column));
      times_ = NewColumn(hints_.time_column);
    }
    for (size_t i = 0; hints_.columns.empty() && i < layout_.headings.size(); ++i) {
      if (i == time_.columns[0] || HoldsTimes(layout_, i) || HoldsRowNames(layout_, i) ||
          HoldsNotes(layout_.headings[i])) {
        continue;
      }
      columns_.push_back(i);
      series_.push_back(NewColumn(layout_.headings[i]));
    }
    if (!series_.empty() && series_.size() <= kMaxTargetSeries) return absl::OkStatus();
    return layout_.place.Error(
        "", absl::StrCat("expected from 1 to ", kMaxTargetSeries,
                         " columns beside the times; name those to compare in `target_columns`"));
  }

  // Units, a second header, or a note below the table.
  bool IsRemark(const CsvRow& row, const std::string& time) const {
    const auto has_number = [&](size_t i) {
      return i < row.cells.size() && LooksLikeNumber(row.cells[i]);
    };
    return std::ranges::none_of(columns_, has_number) && !LooksLikeNumber(time) && !IsDate(time);
  }

  bool IsMissing(const Node& cell) const {
    return IsGap(cell) || std::ranges::count(hints_.missing, PlainName(cell.text), PlainName) > 0;
  }

  // Of a remark: whether it has a word above a series, and is not the table's own header again.
  bool IsOtherHeader(const CsvRow& row) const {
    std::vector<std::string> cells = row.cells;
    const std::vector<std::string>& headings = layout_.headings;
    if (headings[0].empty() && cells.size() + 1 == headings.size()) cells.insert(cells.begin(), "");
    cells.resize(headings.size());
    const auto is_word = [&](size_t i) {
      return std::ranges::any_of(cells[i], [](char c) { return !absl::ascii_ispunct(c); }) &&
             !IsMissing(CellOf(times_, cells[i], row.place));
    };
    const auto differs = [&](size_t i) { return PlainName(cells[i]) != PlainName(headings[i]); };
    return std::ranges::any_of(columns_, is_word) && !units_.contains(row.cells) &&
           (std::ranges::any_of(columns_, differs) || std::ranges::any_of(time_.columns, differs));
  }

  absl::Status Add(const CsvRow& row) {
    const std::string time = time_.TimeIn(row.cells);
    if (IsRemark(row, time)) {
      if (times_.items.empty()) units_.insert(row.cells);
      if (IsOtherHeader(row)) other_header_ = row.place;
      if (++remarks_ <= kMaxTargetValues) return absl::OkStatus();
      return row.place.Error("",
                             absl::StrCat("more than ", kMaxTargetValues, " rows have no data"));
    }
    if (other_header_) {
      return other_header_->Error("",
                                  "a second table starts here, with another header; keep one "
                                  "table in the file, or start the row with # if it is a note");
    }
    const std::vector<std::string>& headings = layout_.headings;
    for (size_t i = 1; i < row.cells.size(); ++i) {
      const bool is_headed =
          i < headings.size() && (!headings[i].empty() || !hints_.columns.empty());
      if (!is_headed && !row.cells[i].empty()) return row.Unheaded(i);
    }
    // There a cell that is left out moves the others along.
    const size_t filled = row.cells.size() - (row.cells.back().empty() ? 1 : 0);
    if (layout_.separator == ' ' && filled < headings.size()) {
      return row.place.Error("", "the row has fewer cells than the header; write NA for a gap");
    }
    if ((times_.items.size() + 1) * series_.size() > kMaxTargetValues) {
      return row.place.Error(
          "", absl::StrCat("the columns to compare have more than ", kMaxTargetValues, " values"));
    }
    times_.items.push_back(CellOf(times_, time, row.place));
    for (size_t i = 0; i < series_.size(); ++i) {
      if (columns_[i] >= row.cells.size()) {
        return row.place.Error(Excerpt(series_[i].key), "the row ends before this column");
      }
      Node& cell =
          series_[i].items.emplace_back(CellOf(series_[i], row.cells[columns_[i]], row.place));
      if (IsMissing(cell)) cell.text.clear();
    }
    return absl::OkStatus();
  }

  static Node CellOf(const Node& column, const std::string& text, const Place& place) {
    return {.kind = Node::Kind::kScalar, .place = place, .key = Excerpt(column.key), .text = text};
  }

  absl::Status SettleNumbers() {
    std::vector<NumberCell> numbers;
    for (Node& cell : times_.items) {
      if (LooksLikeNumber(cell.text)) numbers.push_back({&cell, /*is_whole=*/false});
    }
    for (Node& column : series_) {
      for (Node& cell : column.items) numbers.push_back({&cell, /*is_whole=*/false});
    }
    return SettleDecimalMarks(numbers, layout_.separator);
  }

  // R numbers its rows from 1, whatever their times.
  absl::Status CheckNotRowNumbers(const v1::Target& target) const {
    if (!hints_.time_column.empty() || hints_.has_start || HoldsTimes(layout_, time_.columns[0]) ||
        target.times(0) != 1 || *target.times().rbegin() != target.times_size()) {
      return absl::OkStatus();
    }
    return layout_.place.Error(
        "",
        "the rows are numbered from 1, but have no times. Set `target_start` "
        "to 1 if the first is at the model's time 0, or to 0 if at time 1");
  }

  TableLayout layout_;
  const TableHints& hints_;
  TimeColumns time_;
  Node times_;
  // Each of the series is from the column at the same place.
  std::vector<size_t> columns_;
  std::vector<Node> series_;
  size_t remarks_ = 0;
  // The remarks between the header and the data, which may come again with it.
  std::set<std::vector<std::string>> units_;
  std::optional<Place> other_header_;
};

}  // namespace

absl::StatusOr<v1::Target> ReadTargetTable(const std::string& bytes, const Place& file,
                                           const TableHints& hints) {
  DEME_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, file));
  std::vector<std::string> named = hints.columns;
  if (!hints.time_column.empty()) named.push_back(hints.time_column);
  DEME_ASSIGN_OR_RETURN(TableLayout layout, FindLayout(text, file, named));
  return TableReader(std::move(layout), hints).Read(text);
}

}  // namespace deme::input
