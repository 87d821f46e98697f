#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "cli/terminal/units.h"
#include "core/experiment/writer.h"
#include "core/folder/estimate.h"
#include "core/model/permission.h"
#include "core/model/registry.h"

namespace deme::cli {
namespace {

constexpr double kSampleSeconds = 0.6;
constexpr int64_t kMostListed = 100'000;

struct CheckFlags {
  std::string file;
  std::vector<std::string> assignments;
  std::optional<int64_t> threads;
  int64_t list = 20;
  bool no_estimate = false;
  bool allow_programs = false;
  bool expand = false;
  bool json = false;
};

struct Findings {
  Design design;
  int64_t listed = 0;
  // Those that the experiment can keep busy.
  int64_t threads = 1;
  std::optional<Cost> estimate;

  double seconds() const { return estimate->cpu_seconds / static_cast<double>(threads); }
};

std::string Counted(int64_t count, const std::string& noun) {
  return absl::StrCat(CountText(count), " ", noun, count == 1 ? "" : "s");
}

absl::StatusOr<int64_t> UsableThreads(const Design& design) {
  DEME_ASSIGN_OR_RETURN(const v1::Model settings, design.Settings(0));
  DEME_ASSIGN_OR_RETURN(const Simulator* model, SimulatorFor(settings));
  const RunShape shape = model->Shape(settings, design.experiment().record());
  return design.TotalRuns() * std::max<int64_t>(1, shape.round_items / shape.granule);
}

void PrintAsJson(const Findings& findings) {
  const Design& design = findings.design;
  nlohmann::ordered_json report = {{"name", design.experiment().name()},
                                   {"model", ModelOf(design.experiment()).name},
                                   {"conditions", design.conditions()},
                                   {"runs", design.TotalRuns()},
                                   {"runs_are_maximum", design.experiment().has_stop_when()},
                                   {"estimate", nullptr},
                                   {"listed", nlohmann::ordered_json::array()}};
  if (findings.estimate) {
    report["estimate"] = {{"cpu_seconds", findings.estimate->cpu_seconds},
                          {"threads", findings.threads},
                          {"seconds", findings.seconds()},
                          {"disk_bytes", std::round(findings.estimate->disk_bytes())}};
  }
  for (int64_t condition = 0; condition < findings.listed; ++condition) {
    nlohmann::ordered_json row = {{"condition", condition},
                                  {"replicates", design.Replicates(condition)}};
    const std::vector<std::string> cells = design.Cells(condition);
    for (size_t i = 0; i < cells.size(); ++i) row[design.columns()[i]] = cells[i];
    report["listed"].push_back(std::move(row));
  }
  PrintJson(report);
}

void PrintConditions(const Design& design, int64_t listed) {
  std::vector<std::string> header = {"condition"};
  header.insert(header.end(), design.columns().begin(), design.columns().end());
  header.emplace_back("replicates");
  std::vector<std::vector<std::string>> rows;
  for (int64_t condition = 0; condition < listed; ++condition) {
    std::vector<std::string>& row = rows.emplace_back(design.Cells(condition));
    row.insert(row.begin(), std::to_string(condition));
    row.push_back(std::to_string(design.Replicates(condition)));
  }
  Print(TableText(header, rows));
  if (const int64_t more = design.conditions() - listed; more > 0) {
    Print(absl::StrCat("and ", CountText(more), " more (--list N shows more)"));
  }
  Print("\n");
}

void PrintAsText(const Findings& findings) {
  const Design& design = findings.design;
  if (!design.columns().empty() && findings.listed > 0) PrintConditions(design, findings.listed);
  const bool may_stop = design.experiment().has_stop_when();
  Print(absl::StrCat(Styled(Harmless(design.experiment().name()), Style::kBold), " is a valid ",
                     ModelOf(design.experiment()).name,
                     " experiment: ", Counted(design.conditions(), "condition"), ", ",
                     may_stop ? "at most " : "", Counted(design.TotalRuns(), "run")));
  if (!findings.estimate) return;
  const char* about = may_stop ? "at most about " : "about ";
  Print(absl::StrCat("Time: ", about, DurationText(findings.seconds()), " on ",
                     Counted(findings.threads, "thread"),
                     findings.threads > 1
                         ? " (" + DurationText(findings.estimate->cpu_seconds) + " on one)"
                         : ""));
  Print(absl::StrCat("Disk: ", about, BytesText(findings.estimate->disk_bytes()),
                     ", plus the report"));
}

absl::Status Check(const CheckFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const int threads, ChosenThreads(flags.threads));
  if (flags.list < 0 || flags.list > kMostListed) {
    return absl::InvalidArgumentError(absl::StrCat("--list must be from 0 to ", kMostListed));
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadAndWarn(flags.file, flags.assignments));
  if (flags.expand) {
    Print(ExperimentJson(design.experiment()));
    return absl::OkStatus();
  }
  DEME_ASSIGN_OR_RETURN(const int64_t usable_threads, UsableThreads(design));
  Findings findings{design, std::min(flags.list, design.conditions()),
                    std::min<int64_t>(threads, usable_threads)};
  if (flags.allow_programs) AllowPrograms();
  if (!flags.no_estimate && design.runs_programs() && !flags.allow_programs) {
    Note("No estimate: that would run the experiment's program, which --allow-programs permits.");
  } else if (!flags.no_estimate) {
    DEME_ASSIGN_OR_RETURN(findings.estimate, EstimateCost(design, kSampleSeconds));
    if (!findings.estimate)
      Note("No estimate: a single step of a run takes more than a few seconds.");
  }
  if (flags.json) {
    PrintAsJson(findings);
  } else {
    PrintAsText(findings);
  }
  return absl::OkStatus();
}

}  // namespace

Command CheckCommand() {
  const auto flags = std::make_shared<CheckFlags>();
  return {
      .name = "check",
      .summary = "Check an experiment, and show its conditions and its likely time and disk",
      .examples = {"deme check examples/share-sweep.yaml",
                   "deme check study.yaml --set replicates=1000 --threads 64",
                   "deme check study.yaml --expand"},
      .options = {ExperimentOption(&flags->file),
                  SetOption(&flags->assignments),
                  {"--threads", "N", "Estimate the time for this many cores like this machine's",
                   &flags->threads},
                  {"--list", "N", "Show at most this many conditions", &flags->list},
                  {"--no-estimate", "", "Try no runs", &flags->no_estimate},
                  {"--allow-programs", "", "Let the estimate run the experiment's own program",
                   &flags->allow_programs},
                  {"--expand", "",
                   "Only print the experiment as JSON, with every default and file filled in",
                   &flags->expand},
                  JsonOption(&flags->json)},
      .provisos = {{{"--threads", "--list", "--allow-programs"},
                    [flags] { return !flags->expand; },
                    "with --expand"},
                   {{"--threads", "--allow-programs"},
                    [flags] { return !flags->no_estimate; },
                    "with --no-estimate"}},
      .run = [flags] { return Check(*flags); },
  };
}

}  // namespace deme::cli
