#include "core/models/creatures/files/actions_file.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/csv.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/numpy.h"
#include "core/experiment/formats/wording.h"

namespace deme {
namespace {

using evolution::Actions;
using input::CsvRow;
using input::Place;

absl::Status CheckWidth(size_t columns, int muscles, const Place& place) {
  if (std::cmp_equal(columns, muscles)) return absl::OkStatus();
  return place.Error("", absl::StrCat("a row has ", columns, " actions, but the body has ", muscles,
                                      muscles == 1 ? " muscle" : " muscles"));
}

absl::StatusOr<Actions> ReadArray(const std::string& bytes, const Place& file, int muscles) {
  const absl::StatusOr<input::Matrix> array = ReadActionsArray(bytes);
  if (!array.ok()) return file.Error("", MessageOf(array.status()));
  DEME_RETURN_IF_ERROR(CheckWidth(array->columns, muscles, file));
  Actions actions(array->rows);
  for (size_t i = 0; i < array->values.size(); ++i) {
    if (!std::isfinite(array->values[i])) {
      return file.Error("", absl::StrCat("row ", i / muscles + 1, ", column ", i % muscles + 1,
                                         " is not a finite number"));
    }
    actions[i / muscles].push_back(array->values[i]);
  }
  return actions;
}

// Where commas do not separate cells, they may be decimal marks.
std::optional<double> NumberIn(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  const std::optional<input::Decimal> number = input::Decimal::Parse(cell);
  return number ? number->ToDouble() : std::nullopt;
}

// That of the last row, since a title above the table may hold any.
char SeparatorOf(const std::string& text) {
  const size_t end = text.find_last_not_of(" \n");
  const std::string last_row = text.substr(text.find_last_of('\n', end) + 1);
  for (const char separator : {';', '\t', ','}) {
    if (absl::StrContains(last_row, separator)) return separator;
  }
  return ' ';
}

// Words, or the 0, 1, 2 that pandas gives the columns of an array.
bool IsHeader(const std::vector<std::string>& cells) {
  // A spreadsheet's #DIV/0! is none.
  const bool is_comment = cells.front() == "#" || cells.front().starts_with("# ");
  bool counts = cells.size() > 1;
  for (size_t i = 0; i < cells.size(); ++i) counts &= cells[i] == std::to_string(i);
  return counts || cells.front().empty() || is_comment ||
         std::ranges::none_of(cells, [](const std::string& cell) {
           // Such as `nan` is no heading either.
           double ignored = 0;
           return NumberIn(cell) || absl::SimpleAtod(cell, &ignored);
         });
}

absl::StatusOr<Actions> ReadTable(const std::string& text, const Place& file, int muscles) {
  const char separator = SeparatorOf(text);
  input::CsvRows rows(text, separator, file);
  Actions actions;
  // R and pandas write row numbers under a blank heading.
  bool numbered = false;
  while (true) {
    DEME_ASSIGN_OR_RETURN(CsvRow row, rows.Next());
    if (row.cells.empty()) return actions;
    if (separator == ' ') std::erase(row.cells, "");
    while (row.cells.back().empty()) row.cells.pop_back();
    const bool fills_row = std::ssize(row.cells) == muscles + 1;
    if (actions.empty() && !numbered && IsHeader(row.cells) &&
        (fills_row || !row.cells.front().empty())) {
      numbered = row.cells.front().empty();
      continue;
    }
    if (numbered) row.cells.erase(row.cells.begin());
    DEME_RETURN_IF_ERROR(CheckWidth(row.cells.size(), muscles, row.place));
    std::vector<double>& step = actions.emplace_back();
    for (const std::string& cell : row.cells) {
      const std::optional<double> action = NumberIn(cell);
      if (!action) {
        return row.place.Error("", absl::StrCat("action ", step.size() + 1, " is ",
                                                input::Quote(cell), ", which is not a number"));
      }
      step.push_back(*action);
    }
  }
}

absl::StatusOr<Actions> ReadEither(const std::string& bytes, const Place& file, int muscles) {
  if (IsActionsArray(bytes)) return ReadArray(bytes, file, muscles);
  DEME_ASSIGN_OR_RETURN(const std::string text, input::DecodeText(bytes, file));
  return ReadTable(text, file, muscles);
}

}  // namespace

// A workbook is a zip file too.
bool IsActionsArray(const std::string& bytes) {
  return input::IsNpy(bytes) || (input::IsNpz(bytes) && absl::StrContains(bytes, ".npy"));
}

absl::StatusOr<input::Matrix> ReadActionsArray(const std::string& bytes) {
  if (input::IsNpy(bytes)) return input::ParseNpy(bytes);
  DEME_ASSIGN_OR_RETURN(const auto arrays, input::UnpackNpz(bytes));
  const auto chosen = arrays.size() == 1 ? arrays.begin() : arrays.find("actions");
  if (chosen != arrays.end()) return input::ParseNpy(chosen->second);
  std::vector<std::string> names;
  for (const auto& [name, array] : arrays) names.push_back(name);
  return Refusal("expected an .npz with one array or one named `actions`, but it has ",
                 names.empty() ? "none" : input::ListOf(names));
}

absl::StatusOr<Actions> ReadActions(const std::string& bytes, const std::string& file_name,
                                    int muscles) {
  const Place file = Place::In(file_name);
  DEME_ASSIGN_OR_RETURN(Actions actions, ReadEither(bytes, file, muscles));
  if (!actions.empty()) return actions;
  return file.Error("",
                    "has no actions; it needs a row for each step, and a column for each muscle");
}

}  // namespace deme
