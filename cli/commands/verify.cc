#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <string>

#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "cli/terminal/progress_bar.h"
#include "cli/terminal/units.h"
#include "core/folder/verification.h"
#include "core/views/status_json.h"

namespace deme::cli {
namespace {

struct VerifyFlags {
  std::string folder;
  std::optional<int64_t> sample;
  std::optional<int64_t> threads;
  bool allow_programs = false;
  bool json = false;
};

absl::StatusOr<Verification> VerifyWithProgress(const VerifyFlags& flags) {
  if (flags.sample && *flags.sample < 1) {
    return absl::InvalidArgumentError("--sample must be at least 1");
  }
  DEME_ASSIGN_OR_RETURN(const int threads, ChosenThreads(flags.threads));
  ProgressBar bar("runs");
  // Each call picks another sample, so that repeated checks cover more.
  return Verify(flags.folder,
                {.sample = flags.sample,
                 .sample_seed = std::random_device()(),
                 .threads = threads,
                 .allow_programs = flags.allow_programs,
                 .progress = [&bar](int64_t done, int64_t total) { bar.Update(done, total); }});
}

void PrintText(const Verification& result) {
  for (const std::string& difference : result.differences) Print(Harmless(difference));
  if (const int64_t more = result.difference_count - std::ssize(result.differences); more > 0) {
    Print(absl::StrCat("and ", CountText(more), " more"));
  }
  if (result.difference_count == 0) {
    Print(absl::StrCat(Styled("Verified", Style::kGreen), ": ", CountText(result.runs_computed),
                       " of ", CountText(result.runs), " runs computed again, and ",
                       CountText(result.files_compared), " files compared."));
    if (!result.digest.empty()) Print("Digest: " + result.digest);
  }
  for (const std::string& note : result.notes) Note(note);
}

absl::Status RunVerify(const VerifyFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const Verification result, VerifyWithProgress(flags));
  if (flags.json) {
    PrintJson({{"verified", result.difference_count == 0},
               {"digest", views::TextOrNull(result.digest)},
               {"runs", result.runs},
               {"runs_computed", result.runs_computed},
               {"files_compared", result.files_compared},
               {"difference_count", result.difference_count},
               {"differences", result.differences},
               {"notes", result.notes}});
  } else {
    PrintText(result);
  }
  if (result.difference_count == 0) return absl::OkStatus();
  return absl::DataLossError(flags.folder + " differs from what its experiment gives");
}

}  // namespace

Command VerifyCommand() {
  const auto flags = std::make_shared<VerifyFlags>();
  return {.name = "verify",
          .summary = "Compute a result folder again and compare",
          .examples = {"deme verify results", "deme verify results --sample 100"},
          .options = {{"DIR", "DIR", "A result folder", &flags->folder, true},
                      {"--sample", "N", "Compute only this many runs, picked at random",
                       &flags->sample},
                      ThreadsOption(&flags->threads),
                      {"--allow-programs", "", "Run the folder's own program, if it has one",
                       &flags->allow_programs},
                      JsonOption(&flags->json)},
          .run = [flags] { return RunVerify(*flags); }};
}

}  // namespace deme::cli
