#include "core/experiment/conditions_table.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "core/experiment/design_reader.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/csv.h"
#include "core/experiment/formats/decimal_marks.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/value.h"

namespace deme::input {
namespace {

constexpr int kMostRowsAboveHeader = 20;

// Where a table begins. People write titles and notes above it.
struct Header {
  char separator = ',';
  int rows_above = 0;
};

struct Column {
  enum class Use { kBlank, kNotes, kName, kNumber, kWholeNumber, kOther };

  Use use = Use::kBlank;
  std::string key;
  // Whether any text is a value, so that R's `NA` is not an empty cell.
  bool is_free_text = false;
  // Whether its cells may be numbers as well as other values.
  bool is_mixed = false;

  bool is_number() const { return use == Use::kNumber || use == Use::kWholeNumber; }
};

bool IsFreeText(const Field* field) {
  return field->cpp_type() == Field::CPPTYPE_STRING && RulesOf(field).form() == v1::Key::PLAIN &&
         ChoicesOf(field).empty();
}

absl::StatusOr<Column> ReadColumn(const std::string& heading, const Place& place,
                                  const KeyPath& model) {
  const std::string name = PlainName(heading);
  if (name.empty()) return Column();
  for (const char* start : {"#", "note", "comment", "remark", "description"}) {
    if (name.starts_with(start) && !model.Below(heading, place).ok())
      return Column{Column::Use::kNotes};
  }
  if (name == "name" || name == "condition" || name == "condition_name")
    return Column{Column::Use::kName, "name", true};
  if (name == "replicates") return Column{Column::Use::kWholeNumber, name};
  DEME_ASSIGN_OR_RETURN(const KeyPath key, ResolveModelKey(model, heading, place));
  if (HoldsAnyValue(key.field())) {
    return Column{.use = Column::Use::kOther, .key = key.text(), .is_mixed = true};
  }
  if (!IsNumber(key.field()))
    return Column{Column::Use::kOther, key.text(), IsFreeText(key.field())};
  return Column{IsWholeNumber(key.field()) ? Column::Use::kWholeNumber : Column::Use::kNumber,
                key.text()};
}

// A quick test that spares most cells the cost of a message about an unknown key.
bool MayBeHeading(const std::string& cell, const KeyPath& model) {
  const std::string first = PlainName(cell.substr(0, cell.find_first_of(".[")));
  return first == model.text() || first == "name" || first == "replicates" ||
         first.starts_with("condition") || FindKey(model.field()->message_type(), first) != nullptr;
}

// The separator and the row with the most known headings or, failing that, the most cells.
Header FindHeader(const std::string& text, const Place& file, const KeyPath& model) {
  Header best;
  std::pair<int, size_t> best_score;
  for (const char separator : {',', ';', '\t'}) {
    CsvRows rows(text, separator, file);
    for (int above = 0; above <= kMostRowsAboveHeader; ++above) {
      const absl::StatusOr<CsvRow> row = rows.Next();
      if (!row.ok() || row->cells.empty()) break;
      std::pair<int, size_t> score;
      for (const std::string& cell : row->cells) {
        if (cell.empty() || ++score.second > kMaxConditionKeys) continue;
        if (!MayBeHeading(cell, model)) continue;
        const absl::StatusOr<Column> column = ReadColumn(cell, file, model);
        score.first += column.ok() && !column->key.empty() ? 1 : 0;
      }
      if (score > best_score)
        std::tie(best, best_score) = std::pair(Header{separator, above}, score);
    }
  }
  return best;
}

absl::StatusOr<std::vector<Column>> ReadColumns(const CsvRow& header, const KeyPath& model) {
  std::vector<Column> columns;
  std::map<std::string, size_t> numbers;
  for (const std::string& heading : header.cells) {
    const absl::StatusOr<Column> read = ReadColumn(heading, header.place, model);
    if (!read.ok()) {
      // Passing over it would hide a misspelt key.
      Fault fault = FaultOf(read.status());
      fault.cause += " (a column is ignored if its heading starts with #)";
      return ToStatus(fault);
    }
    const Column& column = columns.emplace_back(*read);
    if (!column.key.empty() && !numbers.emplace(column.key, columns.size()).second) {
      return header.place.Error(column.key, absl::StrCat("heads both column ", numbers[column.key],
                                                         " and column ", columns.size()));
    }
  }
  if (numbers.empty())
    return header.place.Error("", "expected a header with `name` and model keys");
  // R and pandas write row numbers under a blank heading.
  if (columns[0].use == Column::Use::kBlank) columns[0].use = Column::Use::kNotes;
  return columns;
}

absl::StatusOr<Node> ReadRow(const CsvRow& row, const std::vector<Column>& columns) {
  Node condition{.kind = Node::Kind::kMapping, .place = row.place};
  for (size_t i = 0; i < std::max(row.cells.size(), columns.size()); ++i) {
    const Column column = i < columns.size() ? columns[i] : Column();
    if (i >= row.cells.size()) {
      if (column.key.empty()) continue;
      return row.place.Error(column.key, absl::StrCat("the row ends before this column, with ",
                                                      Quote(row.cells.back())));
    }
    const std::string& cell = row.cells[i];
    const bool is_empty = cell.empty() || (cell == "NA" && !column.is_free_text);
    if (is_empty || column.use == Column::Use::kNotes) continue;
    if (column.use == Column::Use::kBlank) return row.Unheaded(i);
    Node value{.kind = Node::Kind::kScalar, .place = row.place, .text = cell};
    if (column.use == Column::Use::kOther) {
      DEME_ASSIGN_OR_RETURN(value, ParseValue(cell, row.place, column.key));
    }
    condition.Add(column.key, std::move(value));
  }
  return condition;
}

bool HasKeyCell(const CsvRow& row, const std::vector<Column>& columns) {
  for (size_t i = 0; i < std::min(row.cells.size(), columns.size()); ++i) {
    if (!columns[i].key.empty() && !row.cells[i].empty()) return true;
  }
  return false;
}

std::vector<NumberCell> NumberCells(const std::vector<Column>& columns, Node& conditions) {
  std::map<std::string, const Column*> with_numbers;
  for (const Column& column : columns) {
    if (column.is_number() || column.is_mixed) with_numbers[column.key] = &column;
  }
  std::vector<NumberCell> numbers;
  for (Node& condition : conditions.items) {
    for (Node& cell : condition.items) {
      if (!with_numbers.contains(cell.key)) continue;
      const Column& column = *with_numbers[cell.key];
      const bool is_text =
          cell.is_string ||
          cell.text.find_first_not_of("0123456789.,+-eE \u00a0\u202f") != std::string::npos;
      if (column.is_mixed && is_text) continue;
      numbers.push_back({&cell, column.use == Column::Use::kWholeNumber});
    }
  }
  return numbers;
}

}  // namespace

absl::StatusOr<Node> ReadConditionsTable(const std::string& bytes, const Place& file,
                                         const KeyPath& model) {
  DEME_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, file));
  const Header header = FindHeader(text, file, model);
  CsvRows rows(text, header.separator, file);
  CsvRow row;
  for (int i = 0; i <= header.rows_above; ++i) {
    DEME_ASSIGN_OR_RETURN(row, rows.Next());
  }
  if (row.cells.empty())
    return file.Error("", "the file is empty; it needs a header and a row for each condition");
  DEME_ASSIGN_OR_RETURN(const std::vector<Column> columns, ReadColumns(row, model));

  Node conditions{.kind = Node::Kind::kList, .place = file};
  for (size_t values = 0;;) {
    DEME_ASSIGN_OR_RETURN(row, rows.Next());
    if (row.cells.empty()) break;
    DEME_ASSIGN_OR_RETURN(Node condition, ReadRow(row, columns));
    values += condition.Weight() + columns.size() / 16;
    if (values > kMaxFileValues)
      return row.place.Error("",
                             absl::StrCat("the file has more than ", kMaxFileValues, " values"));
    // A row with nothing but notes is no condition. One of `NA` keeps every value.
    if (!condition.items.empty() || HasKeyCell(row, columns))
      conditions.items.push_back(std::move(condition));
  }
  if (conditions.items.empty()) return file.Error("", "has a header but no conditions");
  const Node* last_name = conditions.items.back().Find("name");
  if (last_name != nullptr &&
      absl::StrContains(" total totals sum ", " " + PlainName(last_name->text) + " ")) {
    return last_name->place.Error(
        "name", "this looks like a row of totals; remove it, or rename the condition");
  }
  DEME_RETURN_IF_ERROR(SettleDecimalMarks(NumberCells(columns, conditions), header.separator));
  return conditions;
}

}  // namespace deme::input
