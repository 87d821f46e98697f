#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include "absl/strings/match.h"
#include "cli/commands/commands.h"
#include "cli/models/creatures/trial_options.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/models/creatures/film/trial_film.h"

namespace deme::cli {
namespace {

constexpr int64_t kMinWidth = 200;
constexpr int64_t kMaxWidth = 2400;

struct RenderFlags {
  std::string source;
  evolution::TrialRequest creature;
  std::string out;
  int64_t terrain = 0;
  int64_t width = 800;
};

absl::Status Save(const std::string& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (file) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(path, ": cannot be written: ", std::generic_category().message(errno)));
}

absl::Status Render(const RenderFlags& flags) {
  if (!absl::EndsWithIgnoreCase(flags.out, ".gif")) {
    return absl::InvalidArgumentError("--out: the name must end in .gif");
  }
  if (flags.width < kMinWidth || flags.width > kMaxWidth) {
    return absl::InvalidArgumentError(
        absl::StrCat("--width: must be from ", kMinWidth, " to ", kMaxWidth));
  }
  DEME_ASSIGN_OR_RETURN(const evolution::TrialPlan plan, flags.creature.ReadOne(flags.source));
  const evolution::TrialGroup& group = plan.groups.front();
  DEME_ASSIGN_OR_RETURN(const evolution::Replay replay,
                        evolution::ReplayTrial(group.setup, plan.TrialOf(0, group), flags.terrain));
  DEME_ASSIGN_OR_RETURN(const std::string gif,
                        film::TrialGif(replay, static_cast<int>(flags.width)));
  DEME_RETURN_IF_ERROR(Save(flags.out, gif));

  const evolution::TrialResult& outcome = replay.result;
  Note(absl::StrCat("Wrote ", flags.out, ": ",
                    outcome.valid()
                        ? "this trial scores " + NumberText(static_cast<float>(outcome.fitness))
                        : "invalid, " + outcome.cause()));
  return absl::OkStatus();
}

}  // namespace

Command RenderCommand() {
  auto flags = std::make_shared<RenderFlags>();
  Command command{
      .name = "render",
      .summary = "Write a champion's trial, without noise, as an animated GIF.",
      .examples = {"deme render results --out champion.gif",
                   "deme render results --condition 1 --replicate 3 --first --out first.gif",
                   "deme render champion.json --set evolution.terrain.kind=bumps --out bumps.gif"},
      .options = {{"FILE", "", "A creature file or a result folder.", &flags->source, true},
                  {"--out", "FILE", "The GIF to write.", &flags->out, true},
                  {"--terrain", "N", "Which terrain, if there are several.", &flags->terrain},
                  {"--width", "N", "In pixels.", &flags->width}},
      .run = [flags] { return Render(*flags); }};
  flags->creature.is_one_plain_trial = true;
  AddTrialOptions(flags->creature, command);
  return command;
}

}  // namespace deme::cli
