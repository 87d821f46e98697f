#include "core/experiment/target_layout.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/experiment/formats/dates.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/wording.h"
#include "core/model/target_course.h"

namespace deme::input {
namespace {

using Cells = std::vector<std::string>;

// Archives put long descriptions above their tables.
constexpr size_t kMostRowsAboveData = 1000;
constexpr size_t kMostCellsAboveData = 200'000;
// Units, rules and rows of gaps.
constexpr size_t kMostRowsBelowHeader = 3;

bool NamesTimes(const std::string& heading) { return !TimeWordOf(heading).empty(); }

// A spreadsheet's errors, such as #N/A and #REF!, start in the same way.
bool IsComment(const Cells& cells) {
  const std::string& first = cells[0];
  const bool is_error = first == "#N/A" || (first.size() > 3 && absl::ascii_isupper(first[1]) &&
                                            first.find_first_of(" !?") == first.size() - 1);
  return first.starts_with('#') && !is_error;
}

bool HasNumber(const Cells& cells) { return std::ranges::any_of(cells, LooksLikeNumber); }

size_t FilledWidth(const Cells& cells) {
  return cells.rend() -
         std::find_if_not(cells.rbegin(), cells.rend(), std::mem_fn(&std::string::empty));
}

// The text as `CsvRows` is to see it.
std::string Parted(std::string text, char separator) {
  if (separator == ' ') std::ranges::replace(text, '\t', ' ');
  return text;
}

std::vector<CsvRow> FirstRows(const std::string& text, char separator, const Place& file) {
  const std::string parted = Parted(text, separator);
  CsvRows reader(parted, separator, file);
  std::vector<CsvRow> rows;
  for (size_t cells = 0; rows.size() < kMostRowsAboveData && cells < kMostCellsAboveData;) {
    absl::StatusOr<CsvRow> row = reader.Next();
    if (!row.ok() || row->cells.empty()) break;
    cells += row->cells.size();
    rows.push_back(*std::move(row));
  }
  return rows;
}

Cells HeadingsIn(const Cells& cells, char separator) {
  Cells headings;
  for (const std::string& cell : cells) {
    if (separator == ' ' && !headings.empty() && cell.find_first_of("([") == 0) {
      headings.back() += " " + cell;
    } else if (separator != ' ' || !cell.empty() || headings.empty()) {
      headings.push_back(cell);
    }
  }
  // NumPy writes its header as a comment. Otherwise `#` marks a column to pass over.
  std::string& first = headings[0];
  if (first == "#" && separator == ' ') {
    headings.erase(headings.begin());
  } else if (first.starts_with("# ") || (first.starts_with('#') && NamesTimes(first.substr(1)))) {
    first = std::string(absl::StripAsciiWhitespace(first.substr(1)));
  }
  return headings;
}

// R gives row names no heading at all. A decimal comma too makes one cell more, but no such name.
// `quotes_one` says that a line starts with a 1 in quotes.
bool IsRowName(const std::string& cell, char separator, bool quotes_one) {
  if (separator == ' ' && (cell == "0" || cell == "1")) return true;
  return (!LooksLikeNumber(cell) && !IsDate(cell)) || (cell == "1" && quotes_one);
}

// Nothing unless the row at `index` could be a header.
std::optional<TableLayout> LayoutAt(std::span<const CsvRow> rows, size_t index, char separator,
                                    bool quotes_one) {
  TableLayout layout{separator, static_cast<int>(index) + 1, rows[index].place,
                     HeadingsIn(rows[index].cells, separator)};
  for (const CsvRow& row : rows.subspan(index + 1)) {
    if (++index > layout.rows_above_data + kMostRowsBelowHeader) break;
    if (IsComment(row.cells) || !HasNumber(row.cells)) continue;
    layout.first_row = row.cells;
    break;
  }
  const size_t width = FilledWidth(layout.first_row);
  if (width == layout.headings.size() + 1 &&
      IsRowName(layout.first_row[0], separator, quotes_one)) {
    layout.headings.insert(layout.headings.begin(), "");
  }
  if (FilledWidth(layout.headings) < 2) return std::nullopt;
  if (separator == ' ' && width != layout.headings.size()) return std::nullopt;
  layout.first_row.resize(layout.headings.size());
  return layout;
}

bool IsTime(const std::string& cell) { return LooksLikeNumber(cell) || IsDate(cell); }

// The greater, the more like a header; 0 if it is none.
int Likeness(const TableLayout& layout, const Cells& named) {
  const Cells& headings = layout.headings;
  bool has_name = false;
  bool is_above_data = false;
  for (size_t i = 0; i < headings.size(); ++i) {
    const bool is_named = std::ranges::count(named, PlainName(headings[i]), PlainName) > 0 &&
                          !LooksLikeNumber(headings[i]);
    if (!is_named && !NamesTimes(headings[i])) continue;
    has_name = true;
    is_above_data |= IsTime(layout.first_row[i]);
  }
  if (is_above_data) return HasNumber(headings) ? 3 : 4;
  if (HasNumber(headings)) return 0;
  if (has_name) return 2;
  return FilledWidth(layout.first_row) >= 2 ? 1 : 0;
}

// Of two rows above the same data. The lower holds units if it has its time in the same column, and
// otherwise the upper is a title.
bool IsTitleOf(const TableLayout& upper, const TableLayout& lower) {
  const auto time_of = [](const Cells& cells) {
    return std::ranges::find_if(cells, NamesTimes) - cells.begin();
  };
  return upper.separator == lower.separator && upper.first_row == lower.first_row &&
         time_of(upper.headings) != time_of(lower.headings);
}

// Its first row that is no comment has only times and numbers.
std::optional<TableLayout> WithoutHeader(std::span<const CsvRow> rows, char separator) {
  const auto first = std::ranges::find_if_not(rows, IsComment, &CsvRow::cells);
  if (first == rows.end()) return std::nullopt;
  const Cells cells(first->cells.begin(), first->cells.begin() + FilledWidth(first->cells));
  if (cells.size() < 2 || !std::ranges::all_of(cells, IsTime)) return std::nullopt;
  TableLayout layout{separator, 0, first->place, {}, cells};
  while (layout.headings.size() < cells.size()) {
    layout.headings.push_back(std::to_string(layout.headings.size() + 1));
  }
  return layout;
}

// Columns such as `year`, `month` and `day`, or `date` and `time`, that are parts of one date.
std::optional<TimeColumns> JoinedTimes(const TableLayout& layout,
                                       const std::vector<size_t>& columns) {
  std::map<std::string, size_t> parts;
  for (const size_t column : columns) {
    const bool is_date = IsDate(layout.first_row[column]);
    if (!parts.emplace(is_date ? "date" : TimeWordOf(layout.headings[column]), column).second) {
      return std::nullopt;
    }
  }
  // These only repeat a date. Without them, `day` may count from anywhere.
  if (parts.contains("date") && parts.erase("year") + parts.erase("month") > 0) {
    for (const char* word : {"quarter", "week", "day", "doy"}) parts.erase(word);
  }
  const std::vector<std::pair<Cells, std::string>> forms = {
      {{"date"}, "$0"},
      {{"date", "time"}, "$0 $1"},
      {{"date", "hour"}, "$0 $1:00"},
      {{"year", "quarter"}, "$0Q$1"},
      {{"year", "month"}, "$0-$1"},
      {{"year", "month", "day"}, "$0-$1-$2"},
      {{"year", "month", "day", "time"}, "$0-$1-$2 $3"},
      {{"year", "month", "day", "hour"}, "$0-$1-$2 $3:00"},
      {{"year", "month", "day", "hour", "minute"}, "$0-$1-$2 $3:$4"}};
  for (const auto& [words, pattern] : forms) {
    TimeColumns joined{.pattern = pattern};
    for (const std::string& word : words) {
      if (parts.contains(word)) joined.columns.push_back(parts.at(word));
    }
    const bool has_all = joined.columns.size() == words.size() && words.size() == parts.size();
    if (has_all && IsDate(joined.TimeIn(layout.first_row))) return joined;
  }
  return std::nullopt;
}

// Whole numbers may only count the rows, while a column that is passed over has the times.
absl::Status CheckNoRivalOfRowNames(const TableLayout& layout, const std::vector<size_t>& taken) {
  if (taken.empty() || !IsNumeral(layout.first_row[0])) return absl::OkStatus();
  for (size_t i = 1; i < layout.headings.size(); ++i) {
    if (std::ranges::count(taken, i) > 0 || !IsTime(layout.first_row[i])) continue;
    return layout.place.Error(
        "", absl::StrCat("the rows' numbers and ", Quote(layout.headings[i]),
                         " could each be the times; say which, as in `target_columns: {time: ",
                         Excerpt(layout.headings[i]), "}`, or `{time: 1}` for the rows' numbers"));
  }
  return absl::OkStatus();
}

}  // namespace

std::string TimeWordOf(const std::string& heading) {
  static const std::set<std::string> words = {
      "step",  "tick",    "generation", "time", "second",   "minute",    "hour",      "day", "week",
      "month", "quarter", "year",       "date", "datetime", "date_time", "timestamp", "doy"};
  const std::string name = BareName(heading);
  if (name == "yr" || name == "mo") return name == "yr" ? "year" : "month";
  const std::string word(absl::StripSuffix(name, "s"));
  if (words.contains(word)) return word;
  // As in `time_h` and `time_days`.
  const bool has_unit =
      name.starts_with("time_") && (name.size() <= 8 || words.contains(word.substr(5)));
  return name == "t" || has_unit ? "time" : "";
}

bool LooksLikeNumber(const std::string& cell) {
  if (cell.find_first_of("0123456789") > 2) return false;
  const bool has_two_points = std::ranges::count(cell, '.') > 1 && !absl::StrContains(cell, ',');
  return !has_two_points &&
         Decimal::Parse(absl::StrReplaceAll(
             cell, {{",", ""}, {".", ""}, {" ", ""}, {"\u00a0", ""}, {"\u202f", ""}}));
}

absl::StatusOr<TableLayout> FindLayout(const std::string& text, const Place& file,
                                       const Cells& named) {
  std::optional<TableLayout> best;
  std::optional<TableLayout> bare;
  int most = 0;
  const bool quotes_one = absl::StrContains(text, "\n\"1\"");
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    const std::vector<CsvRow> rows = FirstRows(text, separator, file);
    if (!bare) bare = WithoutHeader(rows, separator);
    for (size_t i = 0; i < rows.size(); ++i) {
      std::optional<TableLayout> layout = LayoutAt(rows, i, separator, quotes_one);
      const int likeness = layout ? Likeness(*layout, named) : 0;
      if (likeness == 0 || likeness < most || (likeness == most && !IsTitleOf(*best, *layout))) {
        continue;
      }
      best = std::move(layout);
      most = likeness;
    }
  }
  const bool is_numbered = !named.empty() && std::ranges::all_of(named, IsNumeral);
  if (bare && is_numbered) return *bare;
  if (best && !(bare && most < 2)) return *best;
  return file.Error("",
                    "expected a header such as `day,amount` above rows of numbers. Without one, "
                    "give the columns' numbers, as in `target_columns: {time: 1, amount: 2}`");
}

absl::Status ForEachRow(const std::string& text, const TableLayout& layout,
                        const std::function<absl::Status(const CsvRow&)>& visit) {
  const std::string parted = Parted(text, layout.separator);
  CsvRows rows(parted, layout.separator, layout.place);
  for (int index = 0;; ++index) {
    DEME_ASSIGN_OR_RETURN(const CsvRow row, rows.Next());
    if (row.cells.empty()) return absl::OkStatus();
    if (index < layout.rows_above_data) continue;
    if (!IsComment(row.cells) || IsComment(layout.headings)) DEME_RETURN_IF_ERROR(visit(row));
  }
}

bool HoldsTimes(const TableLayout& layout, size_t column) {
  const std::string& heading = layout.headings[column];
  const std::string& cell = layout.first_row[column];
  return NamesTimes(heading) ||
         (!heading.starts_with('#') && !LooksLikeNumber(cell) && IsDate(cell));
}

bool HoldsRowNames(const TableLayout& layout, size_t column) {
  static const std::set<std::string> names = {"", "rownames", "row_names", "index", "unnamed:_0"};
  return column == 0 && names.contains(BareName(layout.headings[0]));
}

std::string TimeColumns::TimeIn(const Cells& cells) const {
  std::vector<std::pair<std::string, std::string>> parts;
  for (const size_t column : columns) {
    parts.emplace_back(absl::StrCat("$", parts.size()), column < cells.size() ? cells[column] : "");
  }
  return absl::StrReplaceAll(pattern, parts);
}

absl::StatusOr<TimeColumns> FindTimeColumns(const TableLayout& layout,
                                            const std::vector<size_t>& taken) {
  std::vector<size_t> columns;
  Cells headings;
  for (size_t i = 0; i < layout.headings.size(); ++i) {
    if (std::ranges::count(taken, i) > 0 || !HoldsTimes(layout, i)) continue;
    columns.push_back(i);
    headings.push_back(layout.headings[i]);
  }
  if (columns.size() == 1) return TimeColumns{columns};
  if (columns.empty() && HoldsRowNames(layout, 0) && IsTime(layout.first_row[0])) {
    DEME_RETURN_IF_ERROR(CheckNoRivalOfRowNames(layout, taken));
    return TimeColumns{{0}};
  }
  if (const std::optional<TimeColumns> joined = JoinedTimes(layout, columns)) return *joined;
  const std::string cause = columns.empty()
                                ? "no column is headed `time`, `date`, `step` or a unit like `day`"
                                : ListOf(headings) + " could each hold the times";
  const std::string& likely = columns.empty() ? layout.headings[0] : headings[0];
  return layout.place.Error(
      "", absl::StrCat(cause, "; say which has them, as in `target_columns: {time: ",
                       likely.empty() ? "1" : Excerpt(likely), "}`"));
}

}  // namespace deme::input
