#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

#include "absl/strings/match.h"
#include "cli/commands/commands.h"
#include "cli/commands/creature_options.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/folder/folder.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/film/trial_film.h"
#include "core/models/creatures/results/champions.h"
#include "core/models/creatures/results/trial_views.h"

namespace deme::cli {
namespace {

constexpr int64_t kMinWidth = 200;
constexpr int64_t kMaxWidth = 2400;

struct Flags {
  std::string source;
  std::string out;
  std::optional<int64_t> replicate;
  bool first = false;
  int64_t terrain = 0;
  int64_t width = 800;
  TrialFlags trial;
};

absl::StatusOr<v1::Creature> ChampionOfFolder(const Flags& flags) {
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(flags.source));
  DEME_ASSIGN_OR_RETURN(const int64_t condition, flags.trial.ChosenCondition(folder.design));
  DEME_ASSIGN_OR_RETURN(const int64_t replicate,
                        flags.replicate
                            ? *flags.replicate
                            : views::LeadingReplicate(folder.design, *folder.results, condition));
  DEME_ASSIGN_OR_RETURN(const v1::EvolutionRecord::Run run,
                        views::FindRun(folder.design, *folder.results, condition, replicate));
  return views::CreatureNamed(run, flags.first ? "first" : "best");
}

// A folder is also the experiment of its champions.
absl::StatusOr<v1::Creature> ChosenCreature(Flags& flags) {
  std::error_code ignored;  // Reading it as a file reports that.
  if (!std::filesystem::is_directory(flags.source, ignored)) {
    if (!flags.replicate && !flags.first) return ReadCreatureFile(flags.source);
    return absl::InvalidArgumentError("--replicate and --first need a result folder");
  }
  if (!flags.trial.experiment.empty()) {
    return absl::InvalidArgumentError("--experiment needs a creature file; a folder has its own");
  }
  flags.trial.experiment = flags.source;
  return ChampionOfFolder(flags);
}

absl::Status Save(const std::string& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (file) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(path, ": cannot be written: ", std::generic_category().message(errno)));
}

absl::Status Render(Flags& flags) {
  if (!absl::EndsWithIgnoreCase(flags.out, ".gif")) {
    return absl::InvalidArgumentError("--out: the name must end in .gif");
  }
  if (flags.width < kMinWidth || flags.width > kMaxWidth) {
    return absl::InvalidArgumentError(
        absl::StrCat("--width: must be from ", kMinWidth, " to ", kMaxWidth));
  }
  DEME_ASSIGN_OR_RETURN(const v1::Creature creature, ChosenCreature(flags));
  DEME_ASSIGN_OR_RETURN(const v1::Evolution settings,
                        flags.trial.SettingsFor(creature, flags.source));
  DEME_ASSIGN_OR_RETURN(const voxel::Replay replay,
                        views::ReplayCreature(settings, creature, flags.terrain));
  DEME_ASSIGN_OR_RETURN(const std::string gif,
                        film::TrialGif(replay, creature.body(), static_cast<int>(flags.width)));
  DEME_RETURN_IF_ERROR(Save(flags.out, gif));

  const voxel::Outcome& outcome = replay.outcome;
  Note(absl::StrCat("Wrote ", flags.out, ": ",
                    outcome.valid() ? "fitness " + NumberText(outcome.fitness)
                                    : "invalid, " + std::string(CauseName(outcome.invalid))));
  return absl::OkStatus();
}

}  // namespace

Command RenderCommand() {
  auto flags = std::make_shared<Flags>();
  Command command{
      .name = "render",
      .summary = "Write a champion's trial as an animated GIF.",
      .examples = {"deme render results --out champion.gif",
                   "deme render results --condition 1 --replicate 3 --first --out first.gif",
                   "deme render champion.json --set evolution.terrain.kind=bumps --out bumps.gif"},
      .options = {{"FILE", "", "A creature file or a result folder.", &flags->source, true},
                  {"--out", "FILE", "The GIF to write.", &flags->out, true},
                  {"--replicate", "N", "Which run of a folder. The default is the best.",
                   &flags->replicate},
                  {"--first", "", "The first generation's champion, not the best.", &flags->first},
                  {"--terrain", "N", "Which terrain, if there are several.", &flags->terrain},
                  {"--width", "N", "In pixels.", &flags->width}},
      .run = [flags] { return Render(*flags); }};
  flags->trial.AddTo(command);
  return command;
}

}  // namespace deme::cli
