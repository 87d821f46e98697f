#include "cli/models/creatures/trial_options.h"

#include "cli/commands/common_options.h"

namespace deme::cli {

void AddTrialOptions(evolution::TrialRequest& request, Command& command) {
  command.options.insert(
      command.options.end(),
      {{"--experiment", "FILE",
        "An experiment file or result folder, whose task, terrain, objective and physics replace "
        "those in the creature's file. `evaluate` takes its noise too.",
        &request.experiment},
       {"--condition", "CONDITION",
        "Of --experiment, or else of a result folder: a number, a name or KEY=VALUE.",
        &request.choice.condition},
       {"--replicate", "N",
        "Which run of a result folder. For a file, the run whose random draws a trial has.",
        &request.choice.replicate},
       {"--first", "", "The first generation's champion, not the best.", &request.choice.first},
       {"--population", "", "A result folder's last generation, not its champion.",
        &request.choice.population},
       {"--id", "N", "Which creature of a population.", &request.choice.id},
       {"--actions", "FILE",
        "In a task, drive the muscles from this CSV or .npy file, with a row for each step and a "
        "column for each muscle.",
        &request.actions},
       {"--draws", "N,N", "A task's random choices, in place of those of the seed.",
        &request.draws},
       SetOption(&request.assignments)});
}

}  // namespace deme::cli
