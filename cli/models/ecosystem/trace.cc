#include "core/models/ecosystem/results/trace.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/destination.h"
#include "cli/terminal/output.h"
#include "core/base/refusal.h"
#include "core/folder/folder.h"
#include "core/results/selector.h"

namespace deme::cli {
namespace {

struct TraceFlags {
  std::string source;
  std::string condition;
  int64_t replicate = 0;
  int64_t from = 0;
  std::optional<int64_t> to;
  std::vector<std::string> assignments;
  std::string out;
};

absl::Status CheckTraceable(const Design& design, const std::string& source) {
  const v1::Experiment& experiment = design.experiment();
  if (experiment.has_optimize()) {
    return Refusal(source,
                   ": is a search over settings, and `trace` follows one run; give it an "
                   "ecosystem's experiment without `optimize`, with the best values as --set");
  }
  if (experiment.has_ecosystem()) return absl::OkStatus();
  return Refusal(
      source, ": has the model `", design.model().name,
      "`, and `trace` follows an ecosystem. `deme evaluate FILE --trace gait.csv` traces "
      "a creature, and series.csv has the course of any run");
}

absl::StatusOr<results::TraceRequest> TraceRequestOf(const TraceFlags& flags,
                                                     const Design& design) {
  DEME_RETURN_IF_ERROR(CheckTraceable(design, flags.source));
  results::TraceRequest request = {.replicate = flags.replicate, .first_day = flags.from};
  if (!flags.condition.empty()) {
    DEME_ASSIGN_OR_RETURN(request.condition, results::SelectCondition(design, flags.condition));
  } else if (design.conditions() > 1) {
    return Refusal(flags.source, ": give --condition, from 0 to ", design.conditions() - 1);
  }
  if (const int64_t runs = design.Replicates(request.condition);
      flags.replicate < 0 || flags.replicate >= runs) {
    return Refusal("--replicate must be from 0 to ", runs - 1, ", not ", flags.replicate);
  }
  DEME_ASSIGN_OR_RETURN(const v1::Model settings, design.Settings(request.condition));
  const int64_t days = settings.ecosystem().days();
  request.last_day = flags.to.value_or(days);
  if (flags.from < 0 || flags.from > days) {
    return Refusal("--from must be a day of the run, from 0 to ", days, ", not ", flags.from);
  }
  if (request.last_day < flags.from || request.last_day > days) {
    return Refusal("--to must be a day from ", flags.from, " to ", days, ", not ",
                   request.last_day);
  }
  return request;
}

// `stored` is null for an experiment file.
absl::Status TraceRun(const TraceFlags& flags, const Design& design, const StretchSource* stored) {
  DEME_ASSIGN_OR_RETURN(const results::TraceRequest request, TraceRequestOf(flags, design));
  std::optional<results::StoredCourse> course;
  if (stored != nullptr) {
    DEME_ASSIGN_OR_RETURN(course, results::FindStoredCourse(*stored, request));
    if (!course || course->day < request.last_day) {
      Note(absl::StrCat(flags.source, " lacks this run from day ", course ? course->day + 1 : 0,
                        " on, so those days are computed but not checked."));
    }
  }
  return WriteCsvTo(flags.out, [&](results::RowSink& sink) {
    return results::WriteTrace(design, request, course, sink);
  });
}

absl::Status Trace(const TraceFlags& flags) {
  if (std::error_code ignored; !std::filesystem::is_directory(flags.source, ignored)) {
    DEME_ASSIGN_OR_RETURN(const Design design, ReadAndWarn(flags.source, flags.assignments));
    return TraceRun(flags, design, nullptr);
  }
  if (!flags.assignments.empty()) {
    return Refusal("--set needs an experiment file; a folder's runs have their own settings");
  }
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(flags.source));
  return TraceRun(flags, folder.design, folder.results.get());
}

}  // namespace

Command TraceCommand() {
  auto flags = std::make_shared<TraceFlags>();
  return {
      .name = "trace",
      .summary = "Write each creature of an ecosystem's run, day by day, as CSV.",
      .examples = {"deme trace results --replicate 3 --out creatures.csv",
                   "deme trace results --condition food=50 --from 100 --to 120",
                   "deme trace study.yaml --set days=10"},
      .options =
          {{"FILE", "", "A result folder or an experiment file.", &flags->source, true},
           {"--condition", "CONDITION",
            "Which one, if there are several: a number, a name or KEY=VALUE.", &flags->condition},
           {"--replicate", "N", "Which run; by default the first, which is 0.", &flags->replicate},
           {"--from", "DAY", "The first day; day 0 is the starting population.", &flags->from},
           {"--to", "DAY", "The last day; by default the run's.", &flags->to},
           SetOption(&flags->assignments),
           {"--out", "FILE", "A new file, in place of standard output.", &flags->out}},
      .run = [flags] { return Trace(*flags); }};
}

}  // namespace deme::cli
