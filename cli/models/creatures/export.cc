#include <map>
#include <memory>
#include <string>

#include "absl/strings/str_join.h"
#include "cli/commands/commands.h"
#include "cli/models/creatures/trial_options.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/folder/new_folder.h"
#include "core/folder/staging.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/files/gym_export.h"

namespace deme::cli {
namespace {

struct ExportFlags {
  std::string source;
  evolution::TrialRequest creature;
  std::string out;
};

absl::Status Export(const ExportFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const evolution::TrialPlan plan, flags.creature.ReadOne(flags.source));
  const evolution::TrialSetup& setup = plan.groups.front().setup;
  if (!setup.scene) {
    return Refusal(flags.source, ": only a task's creature can be replayed in Evolution Gym");
  }
  const evolution::Trial trial = plan.TrialOf(0, plan.groups.front());
  DEME_ASSIGN_OR_RETURN(const evolution::Replay replay, evolution::ReplayTrial(setup, trial, 0));
  DEME_ASSIGN_OR_RETURN(const std::string robot, RobotNpz(trial.genome.body));

  DEME_RETURN_IF_ERROR(CheckVacant(flags.out));
  NewFolders folders;
  DEME_RETURN_IF_ERROR(folders.Create(flags.out));
  Staging staging(flags.out);
  DEME_RETURN_IF_ERROR(staging.Append(kRobotFile, robot));
  const v1::Evolution& settings = plan.groups.front().settings;
  std::map<std::string, std::string> of_task;
  if (settings.has_world() || evolution::HasRules(settings)) of_task = TaskFiles(*setup.scene);
  for (const auto& [name, text] : of_task) DEME_RETURN_IF_ERROR(staging.Append(name, text));
  DEME_RETURN_IF_ERROR(staging.Append(kActionsFile, ActionsNpy(replay.actions)));
  DEME_RETURN_IF_ERROR(staging.Publish(kActionsFile));

  const evolution::Episode& episode = *replay.result.episode;
  Note(absl::StrCat("Wrote ", kRobotFile, " and ", kActionsFile, " to ", flags.out, ": ",
                    episode.steps, " steps of ", replay.task, ", which score ",
                    NumberText(episode.score)));
  if (!of_task.empty())
    Note(
        "Its world or rules are not the stock ones, so both are there too, as world.json and "
        "rules.yaml.");
  if (!episode.draws.empty()) {
    Note(absl::StrCat("They are for the random draws ", absl::StrJoin(episode.draws, ","),
                      ". Evolution Gym makes its own, so its score will differ."));
  }
  return absl::OkStatus();
}

}  // namespace

Command ExportCommand() {
  auto flags = std::make_shared<ExportFlags>();
  Command command{
      .name = "export",
      .summary = "Write a champion's body and noiseless actions as files that Evolution Gym loads.",
      .examples = {"deme export results --out walker", "deme export champion.json --out walker"},
      .options =
          {{"FILE", "", "A creature file or a result folder.", &flags->source, true},
           {"--out", "DIR",
            "A new folder for robot.npz and actions.npy, and any world and rules of its own.",
            &flags->out, true}},
      .run = [flags] { return Export(*flags); }};
  flags->creature.is_one_plain_trial = true;
  AddTrialOptions(flags->creature, command);
  return command;
}

}  // namespace deme::cli
