#include "core/results/compare.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/comparison_formats.h"
#include "cli/commands/destination.h"
#include "cli/terminal/output.h"
#include "core/base/refusal.h"
#include "core/folder/folder.h"
#include "core/model/job_state.h"

namespace deme::cli {
namespace {

struct CompareFlags {
  std::string folder;
  std::string other_folder;
  results::CompareRequest request;
  bool json = false;
  std::string format;
  std::string out;
};

enum class CompareFormat : uint8_t { kText, kJson, kCsv, kLatex };

struct FormatName {
  CompareFormat format;
  const char* name;
  const char* ending;
};

constexpr std::array<FormatName, 4> kFormatNames = {{{CompareFormat::kText, "text", ".txt"},
                                                     {CompareFormat::kJson, "json", ".json"},
                                                     {CompareFormat::kCsv, "csv", ".csv"},
                                                     {CompareFormat::kLatex, "latex", ".tex"}}};

absl::StatusOr<CompareFormat> ChosenFormat(const CompareFlags& flags) {
  if (flags.json) {
    if (flags.format.empty() || flags.format == "json") return CompareFormat::kJson;
    return Refusal("--json and --format ", flags.format, " disagree; give one of them");
  }
  if (flags.format.empty() && flags.out.empty()) return CompareFormat::kText;
  for (const auto& [format, name, ending] : kFormatNames) {
    if (flags.format.empty() ? absl::EndsWithIgnoreCase(flags.out, ending) : flags.format == name) {
      return format;
    }
  }
  if (flags.format.empty()) {
    return Refusal("--out: end the name in .txt, .json, .csv or .tex, or give --format");
  }
  return Refusal("--format must be text, json, csv or latex, not \"", flags.format, "\"");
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
  DEME_ASSIGN_OR_RETURN(const CompareFormat format, ChosenFormat(flags));
  DEME_ASSIGN_OR_RETURN(const ResultFolder first, OpenAndWarn(flags.folder));
  std::optional<ResultFolder> other;
  if (!flags.other_folder.empty()) {
    DEME_ASSIGN_OR_RETURN(other, OpenAndWarn(flags.other_folder));
  }
  const ResultFolder& second = other ? *other : first;
  const results::JobResults second_job{second.design, *second.results};
  DEME_ASSIGN_OR_RETURN(const std::vector<results::ComparisonRow> rows,
                        results::CompareConditions({first.design, *first.results},
                                                   other ? &second_job : nullptr, flags.request));
  const Comparisons comparisons = {first, second, rows};
  if (format == CompareFormat::kText && flags.out.empty()) {
    Print(ComparisonsText(comparisons, /*styled=*/true));
    return absl::OkStatus();
  }
  return WriteTo(flags.out, [&](const Writer& write) {
    if (format == CompareFormat::kCsv) return WriteComparisonsCsv(comparisons, write);
    if (format == CompareFormat::kJson) return write(ComparisonsJson(comparisons));
    if (format == CompareFormat::kLatex) return write(ComparisonsLatex(comparisons));
    return write(ComparisonsText(comparisons, /*styled=*/false));
  });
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
                   "deme compare results --at-steps 2000000", "deme compare before after --json",
                   "deme compare results --out table.tex"},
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
           {"--at-steps", "N", "Compare what searches had reached with this many steps",
            &request.at_steps},
           {"--format", "FORMAT",
            "One of text, json, csv and latex; by default text, or as the name of --out ends",
            &flags->format},
           {"--out", "FILE", "A new .txt, .json, .csv or .tex file, in place of standard output",
            &flags->out},
           JsonOption(&flags->json)},
      .run = [flags] { return RunCompare(*flags); }};
}

}  // namespace deme::cli
