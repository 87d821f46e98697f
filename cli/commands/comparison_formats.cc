#include "cli/commands/comparison_formats.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "cli/terminal/json.h"
#include "cli/terminal/latex.h"
#include "cli/terminal/output.h"
#include "core/results/csv.h"
#include "core/results/rounding.h"
#include "core/results/selector.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

using Json = nlohmann::ordered_json;
using results::ComparisonRow;
using results::IntervalText;
using results::RoundedText;

const char* TestName(stats::ComparisonMethod method) {
  if (method.chances) return method.paired ? "mcnemar" : "fisher";
  return method.paired ? "paired_t" : "welch_t";
}

// NaN prints as null.
Json SideJson(const ResultFolder& folder, int64_t condition, const stats::Comparison::Side& side) {
  return {{"folder", folder.path.string()},
          {"condition", condition},
          {"label", results::ConditionLabel(folder.design, condition)},
          {"n", side.n},
          {"mean", side.mean},
          {"median", side.median},
          {"runs", side.given},
          {"undefined", side.missing}};
}

// Empty if there is nothing to say.
std::string NotesOf(const ComparisonRow& row) {
  const std::string cost = row.CostNote();
  const std::string dropped = row.Note();
  return absl::StrCat(cost, cost.empty() || dropped.empty() ? "" : "; ", dropped);
}

std::string MeasureText(const ComparisonRow& row) {
  if (row.at_steps) return absl::StrCat(row.measure, " at ", *row.at_steps, " steps");
  return row.costs_differ ? row.measure + " at the end" : row.measure;
}

Json RowJson(const ResultFolder& first, const ResultFolder& second, const ComparisonRow& row) {
  const stats::Comparison& result = row.comparison;
  return {{"measure", row.measure},
          {"baseline", SideJson(first, row.baseline, result.baseline)},
          {"other", SideJson(second, row.condition, result.other)},
          {"paired", row.method.paired},
          {"test", TestName(row.method)},
          {"difference", result.difference},
          {"ci_low", result.interval.low},
          {"ci_high", result.interval.high},
          {"effect_size", result.effect_size},
          {"effect_size_kind", row.method.chances ? "cohens_h" : "hedges_g"},
          {"p_value", result.p_value},
          {"p_holm", row.holm_p_value},
          {"median_ratio", result.median_ratio},
          {"median_ratio_ci_low", result.median_ratio_interval.low},
          {"median_ratio_ci_high", result.median_ratio_interval.high},
          {"undefined_pairs", row.undefined_pairs()},
          {"unmatched_runs", row.unmatched_runs()},
          {"note", views::TextOrNull(NotesOf(row))},
          {"at_steps", row.at_steps ? Json(*row.at_steps) : Json()},
          {"baseline_steps", row.baseline_steps},
          {"other_steps", row.other_steps}};
}

std::string TwoDigits(double value) {
  return std::isnan(value) ? RoundedText(value) : absl::StrFormat("%.2g", value);
}

std::string SideName(const ResultFolder& folder, int64_t condition, bool with_path) {
  const std::string label = results::ConditionLabel(folder.design, condition);
  if (label.empty()) return folder.path.string();
  return absl::StrCat(with_path ? folder.path.string() + " " : "", condition, " (", label, ")");
}

std::string CountsText(const stats::Comparison& result) {
  return result.baseline.n == result.other.n
             ? absl::StrCat(result.other.n)
             : absl::StrCat(result.baseline.n, ", ", result.other.n);
}

bool HasOneBaseline(const std::vector<ComparisonRow>& rows) {
  return std::ranges::all_of(
      rows, [&](const ComparisonRow& row) { return row.baseline == rows.front().baseline; });
}

struct RoundedTable {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  // They come first, and the others have numbers.
  size_t text_columns = 0;
};

// A table of means and, unless all measures are chances, a table of medians.
std::vector<RoundedTable> RoundedTables(const Comparisons& comparisons) {
  const auto& [first, second, rows] = comparisons;
  const bool two_folders = &first != &second;
  const bool one_baseline = HasOneBaseline(rows);
  const auto table_row = [&](const std::string& baseline, std::vector<std::string> cells) {
    if (!one_baseline) cells.insert(cells.begin(), baseline);
    return cells;
  };
  std::vector<std::vector<std::string>> means;
  std::vector<std::vector<std::string>> medians;
  for (const ComparisonRow& row : rows) {
    const stats::Comparison& result = row.comparison;
    const std::string baseline = SideName(first, row.baseline, two_folders);
    const std::string other = SideName(second, row.condition, two_folders);
    means.push_back(table_row(
        baseline, {other, MeasureText(row), CountsText(result), RoundedText(result.baseline.mean),
                   RoundedText(result.other.mean), RoundedText(result.difference),
                   IntervalText(result.interval), TwoDigits(result.effect_size),
                   TwoDigits(result.p_value), TwoDigits(row.holm_p_value)}));
    if (row.method.chances) continue;
    medians.push_back(
        table_row(baseline, {other, MeasureText(row), RoundedText(result.baseline.median),
                             RoundedText(result.other.median), RoundedText(result.median_ratio),
                             IntervalText(result.median_ratio_interval)}));
  }

  const size_t text_columns = one_baseline ? 2 : 3;
  std::vector<RoundedTable> tables = {
      {table_row("baseline", {"condition", "measure", "n", "baseline mean", "mean", "difference",
                              "95% interval", "effect", "p", "Holm p"}),
       std::move(means), text_columns}};
  if (medians.empty()) return tables;
  tables.push_back({table_row("baseline", {"condition", "measure", "baseline median", "median",
                                           "ratio", "95% interval"}),
                    std::move(medians), text_columns});
  return tables;
}

// The harmless lines above the tables.
std::vector<std::string> Preamble(const Comparisons& comparisons) {
  const auto& [first, second, rows] = comparisons;
  std::vector<std::string> lines;
  if (HasOneBaseline(rows)) {
    lines.push_back("Baseline: " +
                    Harmless(SideName(first, rows.front().baseline, &first != &second)));
  }
  lines.emplace_back(rows.front().method.paired ? "Runs are paired by replicate."
                                                : "Runs are not paired.");
  const auto equalised = std::ranges::find_if(rows, [](const ComparisonRow& row) {
    return row.at_steps && row.costs_differ && row.ended_sooner == 0;
  });
  if (equalised != rows.end()) {
    lines.push_back(absl::StrCat(
        "Costs differ, so runs are compared at equal cost: by what they had reached with ",
        *equalised->at_steps, " steps."));
  }
  return lines;
}

// Those below them.
std::vector<std::string> Footnotes(const Comparisons& comparisons) {
  constexpr int64_t kMostNotes = 20;
  const auto& [first, second, rows] = comparisons;
  const bool two_folders = &first != &second;
  std::vector<std::string> lines;
  int64_t count = 0;
  for (const ComparisonRow& row : rows) {
    if (NotesOf(row).empty() || ++count > kMostNotes) continue;
    lines.push_back(Harmless(
        absl::StrCat(row.measure, " of ", SideName(second, row.condition, two_folders), " against ",
                     SideName(first, row.baseline, two_folders), ": ", NotesOf(row), ".")));
  }
  if (count > kMostNotes) {
    lines.push_back(
        absl::StrCat("More comparisons with such notes, in --json: ", count - kMostNotes));
  }
  return lines;
}

// `baseline.mean` becomes `baseline_mean`.
Json Flattened(const Json& row) {
  Json flat;
  for (const auto& [key, value] : row.items()) {
    if (!value.is_object()) {
      flat[key] = value;
      continue;
    }
    for (const auto& inner : value.items())
      flat[absl::StrCat(key, "_", inner.key())] = inner.value();
  }
  return flat;
}

// A text lasts as long as `value`.
results::Cell CsvCell(const Json& value) {
  if (value.is_boolean()) return int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_integer()) return value.get<int64_t>();
  if (value.is_string()) return std::string_view(value.get_ref<const std::string&>());
  if (value.is_number() && std::isfinite(value.get<double>())) return value.get<double>();
  return {};
}

}  // namespace

std::string ComparisonsText(const Comparisons& comparisons, bool styled) {
  std::string text;
  for (const std::string& line : Preamble(comparisons)) text += line + "\n";
  for (const RoundedTable& table : RoundedTables(comparisons)) {
    text += "\n" + TableText(table.header, table.rows, styled);
  }
  for (const std::string& line : Footnotes(comparisons)) text += "\n" + line;
  return text.ends_with('\n') ? text : text + "\n";
}

std::string ComparisonsJson(const Comparisons& comparisons) {
  Json list = Json::array();
  for (const ComparisonRow& row : comparisons.rows) {
    list.push_back(RowJson(comparisons.first, comparisons.second, row));
  }
  return IndentedJson({{"comparisons", std::move(list)}}) + "\n";
}

std::string ComparisonsLatex(const Comparisons& comparisons) {
  std::string latex;
  for (const std::string& line : Preamble(comparisons)) latex += "% " + line + "\n";
  for (const std::string& line : Footnotes(comparisons)) latex += "% " + line + "\n";
  const char* gap = "";
  for (const RoundedTable& table : RoundedTables(comparisons)) {
    absl::StrAppend(&latex, gap, LatexTable(table.header, table.rows, table.text_columns));
    gap = "\n\\medskip\n";
  }
  return latex;
}

absl::Status WriteComparisonsCsv(const Comparisons& comparisons, const Writer& write) {
  results::CsvSink csv(write);
  for (const ComparisonRow& row : comparisons.rows) {
    const Json flat = Flattened(RowJson(comparisons.first, comparisons.second, row));
    std::vector<std::string> columns;
    std::vector<results::Cell> cells;
    for (const auto& item : flat.items()) {
      columns.push_back(item.key());
      cells.push_back(CsvCell(item.value()));
    }
    if (&row == &comparisons.rows.front()) DEME_RETURN_IF_ERROR(csv.Begin(columns));
    DEME_RETURN_IF_ERROR(csv.Add(cells));
  }
  return csv.Flush();
}

}  // namespace deme::cli
