#include "core/models/creatures/files/drawing.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/python_array.h"
#include "core/models/creatures/voxel/body.h"

namespace deme::input {
namespace {

constexpr char kGaps[] = " \t,;";
// Far beyond a row of ten numbers with every digit that NumPy writes.
constexpr size_t kLongestRow = 20'000;

// A spreadsheet's `#N/A` is no comment.
std::string WithoutComments(const std::string& text) {
  std::string kept;
  bool is_comment = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool starts = text[at] == '#' && !absl::ascii_isgraph(text[at + 1]);
    is_comment = starts || (is_comment && text[at] != '\n');
    if (!is_comment) kept += text[at];
  }
  return kept;
}

// As in `3,0;4,0`.
bool HasDecimalCommas(const Node& row) {
  const std::vector<std::string> cells = absl::StrSplit(row.text, absl::ByAnyChar(";\t"));
  return cells.size() > 1 && std::ranges::all_of(cells, [](const std::string& cell) {
           return cell.size() > 2 && cell[1] == ',' && cell.find_first_not_of('0', 2) == cell.npos;
         });
}

std::vector<std::string> WordsOf(const Node& row) {
  return absl::StrSplit(row.text, absl::ByAnyChar(" \t,;\""), absl::SkipEmpty());
}

// `3.` is two cells in a drawing, and one in a table of numbers. There every word has one digit
// before its point, and there are several in a row or they have exponents.
bool IsTableOfNumbers(const Node& rows) {
  bool is_marked = false;
  for (const Node& row : rows.items) {
    const std::vector<std::string> words = WordsOf(row);
    if (words.size() != WordsOf(rows.items[0]).size()) return false;
    for (const std::string& word : words) {
      const size_t mark = word.find_first_of(".eE");
      const size_t digits = std::min(mark, word.size()) - (word.starts_with('-') ? 1 : 0);
      if (digits != 1 || !Decimal::Parse(word)) return false;
      is_marked |= word.find_first_of(words.size() > 1 ? ".eE" : "eE") != std::string::npos;
    }
  }
  return is_marked;
}

// pandas numbers the columns. Those numbers are also codes, so only a blank corner or cells with
// decimals give them away.
bool HasColumnNumbers(const Node& rows) {
  if (rows.items.size() < 2) return false;
  const std::string& first = rows.items[0].text;
  std::string numbers = "0";
  for (int i = 1; numbers.size() + 1 < first.size(); ++i) absl::StrAppend(&numbers, ",", i);
  const std::string& second = rows.items[1].text;
  return (first == "," + numbers && second.starts_with("0,")) ||
         (first == numbers && absl::StrContains(second, ".0"));
}

// Gaps count for nothing, so a spreadsheet's blank cell would shift the rest of its row.
absl::Status CheckNoBlankCells(const Node& rows, const std::string& key) {
  std::vector<std::vector<std::string>> table;
  std::set<size_t> filled;
  for (const Node& row : rows.items) {
    const auto& cells = table.emplace_back(absl::StrSplit(row.text, absl::ByAnyChar(",;\t")));
    for (size_t column = 0; column < cells.size(); ++column) {
      if (!absl::StripAsciiWhitespace(cells[column]).empty()) filled.insert(column);
    }
  }
  for (size_t row = 0; row < table.size(); ++row) {
    if (table[row].size() != table[0].size()) return absl::OkStatus();
  }
  for (size_t row = 0; row < table.size(); ++row) {
    for (const size_t column : filled) {
      if (!absl::StripAsciiWhitespace(table[row][column]).empty()) continue;
      return rows.items[row].place.Error(key, absl::StrCat("row ", row + 1, ", column ", column + 1,
                                                           " is blank; write 0 for an empty cell"));
    }
  }
  return absl::OkStatus();
}

Node LinesOf(const std::string& text, const Place& place, bool is_file) {
  Node rows{.kind = Node::Kind::kList, .place = place};
  // Semicolons part cells, but in `3 3; 4 4` they part rows.
  const bool is_one_line = absl::StripAsciiWhitespace(text).find_first_of("\n|/") == text.npos;
  const bool has_long_parts = !text.starts_with(';') && text.find(';') > 1;
  const absl::ByAnyChar row_ends(is_one_line && has_long_parts ? ";" : "|/");
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    for (const absl::string_view row : absl::StrSplit(line, row_ends)) {
      if (row.find_first_not_of(kGaps) == absl::string_view::npos) continue;
      rows.items.push_back({.kind = Node::Kind::kScalar,
                            .place = is_file ? place.AtLine(number) : place,
                            .text = std::string(row)});
      if (rows.items.size() > voxel::kMaxSide) return rows;
    }
  }
  return rows;
}

}  // namespace

bool IsDrawing(const std::string& text) {
  if (absl::StrContains(text, '\n') || text.find_first_not_of("0123456789.|/ \t,;") == text.npos) {
    return true;
  }
  return (text.ends_with(')') || text.ends_with(']')) && ParsePythonArray(text, {}, "").ok();
}

absl::StatusOr<Node> DrawnRows(const std::string& text, const Place& place, const std::string& key,
                               bool is_file) {
  const std::string plain = WithoutComments(text);
  if (plain.find_first_of("[(") != std::string::npos) {
    DEME_ASSIGN_OR_RETURN(Node rows,
                          ParsePythonArray(plain, is_file ? place.AtLine(1) : place, key));
    if (!std::ranges::all_of(rows.items, &Node::is_list)) return place.Error(key, kNotRows);
    return rows;
  }
  Node rows = LinesOf(plain, place, is_file);
  // The reader of rows says what is wrong with these.
  const auto is_no_row = [](const Node& row) {
    return row.text.size() > kLongestRow ||
           row.text.find_first_not_of("0123456789.eE+- \t,;\"") != std::string::npos;
  };
  if (std::ranges::any_of(rows.items, is_no_row)) return rows;
  if (HasColumnNumbers(rows)) {
    return rows.items[0].place.Error(
        key, "this row numbers the columns; save the table with header=False and index=False");
  }
  if (std::ranges::all_of(rows.items, HasDecimalCommas)) {
    for (Node& row : rows.items) std::ranges::replace(row.text, ',', '.');
  }
  DEME_RETURN_IF_ERROR(CheckNoBlankCells(rows, key));
  if (!IsTableOfNumbers(rows)) return rows;
  for (Node& row : rows.items) {
    for (const std::string& word : WordsOf(row)) {
      row.items.push_back({.kind = Node::Kind::kScalar, .place = row.place, .text = word});
    }
    row.kind = Node::Kind::kList;
  }
  return rows;
}

}  // namespace deme::input
