#include "core/results/compare.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/folder/folder.h"
#include "core/model/job_state.h"
#include "core/results/rounding.h"
#include "core/results/selector.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

using Json = nlohmann::ordered_json;
using results::ComparisonRow;
using results::IntervalText;
using results::RoundedText;

struct CompareFlags {
  std::string folder;
  std::string other_folder;
  results::CompareRequest request;
  bool json = false;
};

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
          {"note", views::TextOrNull(row.Note())}};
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

// A table of means and a table of medians.
std::string RowsText(const ResultFolder& first, const ResultFolder& second,
                     const std::vector<ComparisonRow>& rows) {
  const bool two_folders = &first != &second;
  const bool one_baseline = std::ranges::all_of(
      rows, [&](const ComparisonRow& row) { return row.baseline == rows.front().baseline; });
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
        baseline, {other, row.measure, CountsText(result), RoundedText(result.baseline.mean),
                   RoundedText(result.other.mean), RoundedText(result.difference),
                   IntervalText(result.interval), TwoDigits(result.effect_size),
                   TwoDigits(result.p_value), TwoDigits(row.holm_p_value)}));
    if (row.method.chances) continue;
    medians.push_back(table_row(
        baseline,
        {other, row.measure, RoundedText(result.baseline.median), RoundedText(result.other.median),
         RoundedText(result.median_ratio), IntervalText(result.median_ratio_interval)}));
  }

  std::string text;
  if (one_baseline) {
    text = "Baseline: " + Harmless(SideName(first, rows.front().baseline, two_folders)) + "\n";
  }
  text +=
      rows.front().method.paired ? "Runs are paired by replicate.\n\n" : "Runs are not paired.\n\n";
  text += TableText(table_row("baseline", {"condition", "measure", "n", "baseline mean", "mean",
                                           "difference", "95% interval", "effect", "p", "Holm p"}),
                    means);
  if (medians.empty()) return text;
  return text + "\n" +
         TableText(table_row("baseline", {"condition", "measure", "baseline median", "median",
                                          "ratio", "95% interval"}),
                   medians);
}

std::string DroppedText(const ResultFolder& first, const ResultFolder& second,
                        const std::vector<ComparisonRow>& rows) {
  constexpr int64_t kMostNotes = 20;
  const bool two_folders = &first != &second;
  std::string text;
  int64_t count = 0;
  for (const ComparisonRow& row : rows) {
    if (row.Note().empty() || ++count > kMostNotes) continue;
    text += "\n" +
            Harmless(absl::StrCat(row.measure, " of ", SideName(second, row.condition, two_folders),
                                  " against ", SideName(first, row.baseline, two_folders), ": ",
                                  row.Note(), "."));
  }
  if (count > kMostNotes) {
    absl::StrAppend(&text, "\nMore comparisons that dropped runs, in --json: ", count - kMostNotes);
  }
  return text;
}

absl::StatusOr<ResultFolder> OpenAndWarn(const std::string& path) {
  DEME_ASSIGN_OR_RETURN(ResultFolder folder, ResultFolder::Open(path));
  const v1::JobStatus& status = folder.job.status();
  if (status.state() != v1::JOB_STATE_DONE) {
    Note(absl::StrCat(path, " is partial (", JobStateName(status.state()),
                      "); only unbroken finished replicates from 0 are compared."));
  }
  if (!status.suspect().empty()) Note(path + " is marked as suspect: " + status.suspect());
  return folder;
}

absl::Status RunCompare(const CompareFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const ResultFolder first, OpenAndWarn(flags.folder));
  std::optional<ResultFolder> other;
  if (!flags.other_folder.empty()) {
    DEME_ASSIGN_OR_RETURN(other, OpenAndWarn(flags.other_folder));
  }
  const ResultFolder& second = other ? *other : first;
  const results::JobResults second_job{second.design, *second.results};
  DEME_ASSIGN_OR_RETURN(const std::vector<ComparisonRow> rows,
                        results::CompareConditions({first.design, *first.results},
                                                   other ? &second_job : nullptr, flags.request));
  if (!flags.json) {
    Print(RowsText(first, second, rows) + DroppedText(first, second, rows));
    return absl::OkStatus();
  }
  Json comparisons = Json::array();
  for (const ComparisonRow& row : rows) comparisons.push_back(RowJson(first, second, row));
  PrintJson({{"comparisons", std::move(comparisons)}});
  return absl::OkStatus();
}

}  // namespace

Command CompareCommand() {
  const auto flags = std::make_shared<CompareFlags>();
  results::CompareRequest& request = flags->request;
  return {
      .name = "compare",
      .summary = "Show differences between conditions or result folders",
      .examples = {"deme compare results",
                   "deme compare results --baseline food=100 --measure extinct_raider",
                   "deme compare before after --json"},
      .options =
          {{"DIR", "DIR", "A result folder, which holds the baseline", &flags->folder, true},
           {"OTHER", "DIR", "A second result folder, to compare with the first",
            &flags->other_folder},
           {"--measure", "NAME", "A measure of outcomes.csv; by default the model's main ones",
            &request.measures},
           {"--baseline", "CONDITION",
            "What the others are compared with: a number, a name or KEY=VALUE,...",
            &request.baseline},
           {"--condition", "CONDITION", "Compare only these; by default all", &request.conditions},
           {"--all-pairs", "", "Compare each condition with each other one", &request.all_pairs},
           {"--unpaired", "", "Do not pair runs, even though they share their seeds",
            &request.unpaired},
           JsonOption(&flags->json)},
      .run = [flags] { return RunCompare(*flags); }};
}

}  // namespace deme::cli
