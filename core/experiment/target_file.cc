#include "core/experiment/target_file.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "absl/strings/strip.h"
#include "core/experiment/formats/csv.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/decimal_marks.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/target_cells.h"

namespace deme::input {
namespace {

constexpr size_t kMaxValues = 100'000;
constexpr size_t kMaxSeries = 64;
constexpr uint64_t kMaxStep = 10'000'000;

bool NamesSteps(const std::string& heading) {
  const std::set<std::string> names = {"step", "tick", "generation", "time",  "second", "minute",
                                       "hour", "day",  "week",       "month", "year"};
  const std::string name = PlainName(heading);
  return name == "t" || names.contains(std::string(absl::StripSuffix(name, "s")));
}

// R and pandas write row numbers under a blank heading.
bool IsIgnored(const std::string& heading) {
  const std::set<std::string> names = {"", "note", "notes", "comment", "comments", "remarks"};
  return heading.starts_with('#') || names.contains(PlainName(heading));
}

// The first row with a heading of steps beside another.
Header FindStepsHeader(const std::string& text, const Place& file) {
  Header first = {.rows_above = -1};
  for (const char separator : {',', ';', '\t'}) {
    CsvRows rows(text, separator, file);
    const int end = first.rows_above < 0 ? kMostRowsAboveHeader + 1 : first.rows_above;
    for (int above = 0; above < end; ++above) {
      const absl::StatusOr<CsvRow> row = rows.Next();
      if (!row.ok() || row->cells.empty()) break;
      if (row->cells.size() < 2 || std::ranges::none_of(row->cells, NamesSteps)) continue;
      first = {separator, above};
      break;
    }
  }
  return first;
}

// Adds a row's cells to the lists of `columns`, whose keys are their headings.
absl::Status AddRow(const CsvRow& row, std::vector<Node>& columns) {
  for (size_t i = 0; i < std::max(row.cells.size(), columns.size()); ++i) {
    const std::string cell = i < row.cells.size() ? row.cells[i] : "";
    if (i > 0 && !cell.empty() && (i >= columns.size() || columns[i].key.empty())) {
      return row.place.Error(
          "",
          absl::StrCat(Quote(cell), " in column ", i + 1,
                       " has no heading; decimal commas need quotes, or semicolons between cells"));
    }
    if (i >= columns.size() || IsIgnored(columns[i].key)) continue;
    if (i >= row.cells.size()) {
      return row.place.Error(Excerpt(columns[i].key), "the row ends before this column");
    }
    columns[i].items.push_back({.kind = Node::Kind::kScalar,
                                .place = row.place,
                                .key = Excerpt(columns[i].key),
                                .text = cell});
  }
  return absl::OkStatus();
}

// As it would stand in an experiment.
absl::StatusOr<Node> ReadTable(const std::string& text, const Place& file) {
  const Header header = FindStepsHeader(text, file);
  if (header.rows_above < 0) {
    return file.Error(
        "", "expected a header with `step`, `day` or `time`, and the name of each series");
  }
  CsvRows rows(text, header.separator, file);
  CsvRow row;
  for (int i = 0; i <= header.rows_above; ++i) {
    DEME_ASSIGN_OR_RETURN(row, rows.Next());
  }
  std::vector<Node> columns;
  for (const std::string& heading : row.cells) {
    columns.push_back({.kind = Node::Kind::kList, .place = row.place, .key = heading});
  }
  for (size_t values = 0;; values += row.cells.size()) {
    if (values > kMaxValues) {
      return row.place.Error("", absl::StrCat("the file has more than ", kMaxValues, " values"));
    }
    DEME_ASSIGN_OR_RETURN(row, rows.Next());
    if (row.cells.empty()) break;
    DEME_RETURN_IF_ERROR(AddRow(row, columns));
  }

  std::erase_if(columns, [](const Node& column) { return IsIgnored(column.key); });
  const auto steps = std::ranges::find_if(columns, NamesSteps, &Node::key);
  std::vector<NumberCell> numbers;
  for (Node& column : columns) {
    for (Node& cell : column.items) numbers.push_back({&cell, /*is_whole=*/&column == &*steps});
  }
  DEME_RETURN_IF_ERROR(SettleDecimalMarks(numbers, header.separator));
  Node target{.kind = Node::Kind::kMapping, .place = file};
  target.Add("steps", std::move(*steps));
  columns.erase(steps);
  target.Add("series", {.kind = Node::Kind::kMapping, .place = file, .items = std::move(columns)});
  return target;
}

// Each step with its row.
absl::StatusOr<std::map<uint32_t, size_t>> ReadSteps(const Node& list, const std::string& key) {
  std::map<uint32_t, size_t> rows;
  for (const Node& cell : list.items) {
    const std::string name = cell.key.empty() ? JoinKey(key, "steps") : cell.key;
    DEME_ASSIGN_OR_RETURN(const uint64_t step, ReadWhole(cell, name, 0, kMaxStep));
    if (const auto [first, is_new] = rows.emplace(step, rows.size()); !is_new) {
      return cell.place.Error(name, absl::StrCat(step, " is given twice, also on line ",
                                                 list.items[first->second].place.line,
                                                 "; keep one row for it, such as their mean"));
    }
  }
  return rows;
}

absl::Status ReadSeries(const Node& list, const std::map<uint32_t, size_t>& rows,
                        v1::Target::Series& series) {
  const std::string name = Excerpt(list.key);
  if (!list.is_list() || list.items.size() != rows.size()) {
    return list.place.Error(name, "expected a list with a value for each step");
  }
  if (std::ranges::all_of(list.items, IsGap)) return list.place.Error(name, "has no values");
  for (const auto& [step, row] : rows) {
    const Node& cell = list.items[row];
    std::optional<double> value = std::numeric_limits<double>::quiet_NaN();
    if (!IsGap(cell)) {
      DEME_ASSIGN_OR_RETURN(const Decimal number, ReadDecimal(cell, name));
      value = number.ToDouble();
    }
    if (!value) return cell.place.Error(name, cell.Describe() + " is too large");
    series.add_values(*value + 0.0);
  }
  return absl::OkStatus();
}

class Form final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    DEME_RETURN_IF_ERROR(CheckKeys(node, key, {"steps", "series", "source"}));
    const Node* steps = node.Find("steps");
    const Node* lists = node.Find("series");
    if (steps == nullptr || !steps->is_list() || lists == nullptr || !lists->is_mapping() ||
        lists->items.empty() || lists->items.size() > kMaxSeries) {
      return node.place.Error(
          key, absl::StrCat("expected `steps`, and from 1 to ", kMaxSeries, " `series`"));
    }
    DEME_ASSIGN_OR_RETURN(const auto rows, ReadSteps(*steps, key));
    std::map<std::string, const Node*> by_name;
    for (const Node& list : lists->items) {
      if (by_name.emplace(PlainName(list.key), &list).second) continue;
      return list.place.Error(Excerpt(list.key), "names two series");
    }
    const auto target = std::make_shared<v1::Target>();
    for (const auto& [step, row] : rows) target->add_steps(step);
    for (const auto& [name, list] : by_name) {
      v1::Target::Series& series = *target->add_series();
      series.set_name(name);
      DEME_RETURN_IF_ERROR(ReadSeries(*list, rows, series));
    }
    return Change::File(target);
  }

  Node Write(const Message& content) const override {
    const auto& target = static_cast<const v1::Target&>(content);
    Node steps = Node::List();
    for (const uint32_t step : target.steps()) steps.items.push_back(Node::Whole(step));
    Node lists = Node::Mapping();
    for (const v1::Target::Series& series : target.series()) {
      Node values = Node::List();
      for (const double value : series.values()) {
        values.items.push_back(std::isnan(value) ? Node() : Node::Literal(PlainText(value)));
      }
      lists.Add(series.name(), std::move(values));
    }
    Node node = Node::Mapping();
    node.Add("steps", std::move(steps));
    node.Add("series", std::move(lists));
    return node;
  }

  absl::StatusOr<Change::File> ReadBytes(const std::string& bytes,
                                         const Place& file) const override {
    const TextParser parse = [&](const std::string& text) { return ReadTable(text, file); };
    DEME_ASSIGN_OR_RETURN(const Node table, ParseText(bytes, file, parse));
    return Read(table, "");
  }
};

}  // namespace

const FileForm& TargetForm() {
  static const Form form;
  return form;
}

}  // namespace deme::input
