#include "cli/commands/creature_options.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "cli/commands/common_options.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "core/folder/folder.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/physics.h"
#include "core/models/creatures/files/actions_file.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/results/champions.h"
#include "core/results/selector.h"

namespace deme::cli {
namespace {

bool IsFolder(const std::string& path) {
  std::error_code ignored;  // Reading it as a file reports that.
  return std::filesystem::is_directory(path, ignored);
}

absl::StatusOr<Design> ReadDesign(const std::string& path) {
  if (!IsFolder(path)) return ReadExperimentFile(path);
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
  return folder.design;
}

absl::StatusOr<int64_t> ChosenCondition(const Design& design, const std::string& path,
                                        const std::string& condition) {
  if (!design.experiment().has_evolution()) {
    return Refusal(path, ": has the model `", design.model().name,
                   "`, and a creature needs `evolution`");
  }
  if (!condition.empty()) return results::SelectCondition(design, condition);
  if (design.conditions() == 1) return 0;
  return Refusal(path, ": give --condition, from 0 to ", design.conditions() - 1);
}

// The chosen condition alone, or the defaults. A folder is also the experiment of its champions.
absl::StatusOr<v1::Experiment> BaseExperiment(const SubjectFlags& flags) {
  if (IsFolder(flags.source) && !flags.experiment.empty()) {
    return Refusal("--experiment needs a creature file; a folder has its own");
  }
  const std::string& path = IsFolder(flags.source) ? flags.source : flags.experiment;
  v1::Experiment base;
  if (path.empty()) {
    if (!flags.condition.empty()) return Refusal("--condition needs --experiment");
    return base;
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadDesign(path));
  DEME_ASSIGN_OR_RETURN(const int64_t condition, ChosenCondition(design, path, flags.condition));
  DEME_ASSIGN_OR_RETURN(const v1::Model settings, design.Settings(condition));
  *base.mutable_evolution() = settings.evolution();
  base.set_seed(design.experiment().seed());
  return base;
}

absl::StatusOr<v1::Creature> ChampionOfFolder(const SubjectFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(flags.source));
  DEME_ASSIGN_OR_RETURN(const int64_t condition,
                        ChosenCondition(folder.design, flags.source, flags.condition));
  DEME_ASSIGN_OR_RETURN(const int64_t replicate,
                        flags.replicate
                            ? *flags.replicate
                            : views::LeadingReplicate(folder.design, *folder.results, condition));
  DEME_ASSIGN_OR_RETURN(const v1::EvolutionRecord::Run run,
                        views::FindRun(folder.design, *folder.results, condition, replicate));
  return views::CreatureNamed(run, flags.first ? "first" : "best");
}

// With actions, a file need hold only a body.
absl::StatusOr<v1::Creature> ChosenCreature(const SubjectFlags& flags) {
  if (IsFolder(flags.source)) return ChampionOfFolder(flags);
  if (flags.first) return Refusal("--first needs a result folder");
  DEME_ASSIGN_OR_RETURN(const std::string bytes, input::ReadBytes(flags.source));
  absl::StatusOr<v1::Creature> creature = ReadCreature(bytes, flags.source);
  if (creature.ok()) return creature;
  const absl::StatusOr<v1::Body> body = input::ReadBodyBytes(bytes, input::Place::In(flags.source));
  if (flags.actions.empty()) {
    if (!body.ok() || absl::StrContains(bytes, "brain")) return creature;
    return Refusal(flags.source, ": has a body but no brain; give a creature file, or --actions");
  }
  v1::Creature brainless;
  DEME_ASSIGN_OR_RETURN(*brainless.mutable_body(), body);
  return brainless;
}

absl::StatusOr<std::vector<int>> ParseDraws(const std::string& text) {
  std::vector<int> draws;
  for (const auto part : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    if (!absl::SimpleAtoi(part, &draws.emplace_back())) {
      return Refusal("--draws: expected whole numbers with commas between them");
    }
  }
  return draws;
}

void Fit(const v1::Creature& creature, bool with_brain, v1::Experiment& experiment) {
  v1::Evolution& settings = *experiment.mutable_evolution();
  settings.clear_body();
  settings.clear_start_from();
  if (creature.has_task()) experiment.set_seed(creature.seed());
  if (with_brain || creature.has_task()) settings = evolution::FittedTo(creature, settings);
  if (with_brain) {
    *settings.mutable_start_from() = creature;
    return;
  }
  *settings.mutable_body() = creature.body();
  settings.set_width(creature.body().width());
  settings.set_height(creature.body().height());
}

}  // namespace

evolution::Trial Subject::trial() const {
  return {evolution::GenomeOf(creature),
          {design.experiment().seed(), replicate},
          actions ? &*actions : nullptr,
          draws};
}

absl::StatusOr<v1::Evolution> Subject::Settings(int64_t condition) const {
  DEME_ASSIGN_OR_RETURN(const v1::Model model, design.Settings(condition));
  const v1::Evolution& settings = model.evolution();
  if (!settings.has_task() && (actions || !draws.empty())) {
    return Refusal(actions ? "--actions" : "--draws",
                   " needs a task, such as --set evolution.task=Walker-v0");
  }
  DEME_ASSIGN_OR_RETURN(const auto physics, evolution::Physics::For(settings));
  DEME_RETURN_IF_ERROR(WithContext(actions ? CheckBody(creature.body(), settings, *physics)
                                           : CheckCreature(creature, settings, *physics),
                                   source));
  return settings;
}

absl::StatusOr<v1::Evolution> Subject::OnlySettings() const {
  if (design.conditions() == 1) return Settings(0);
  return Refusal("--set: this gives ", design.conditions(), " conditions; set one value instead");
}

void SubjectFlags::AddTo(Command& command) {
  command.options.insert(
      command.options.end(),
      {{"--experiment", "FILE",
        "An experiment file or result folder, whose task, terrain, objective and physics replace "
        "the defaults.",
        &experiment},
       {"--condition", "CONDITION",
        "Which one, if the experiment has several: a number, a name or KEY=VALUE.", &condition},
       {"--replicate", "N",
        "Which run of a folder; the default is the best. For a file, the run whose random draws a "
        "task makes.",
        &replicate},
       {"--first", "", "The first generation's champion, not the best.", &first},
       {"--actions", "FILE",
        "In a task, drive the muscles from this CSV or .npy file, with a row for each step and a "
        "column for each muscle.",
        &actions},
       {"--draws", "N,N", "A task's random choices, in place of those of the seed.", &draws},
       SetOption(&assignments)});
}

absl::StatusOr<Subject> SubjectFlags::Read() const {
  if (replicate.value_or(0) < 0) return Refusal("--replicate must be 0 or more");
  DEME_ASSIGN_OR_RETURN(std::vector<int> chosen_draws, ParseDraws(draws));
  DEME_ASSIGN_OR_RETURN(v1::Creature creature, ChosenCreature(*this));
  DEME_ASSIGN_OR_RETURN(v1::Experiment base, BaseExperiment(*this));
  Fit(creature, actions.empty(), base);
  DEME_ASSIGN_OR_RETURN(Design design, WithOverrides(base, assignments));

  std::optional<evolution::Actions> rows;
  if (!actions.empty()) {
    const voxel::Body body = evolution::BodyOf(creature.body());
    DEME_ASSIGN_OR_RETURN(const std::string bytes, input::ReadBytes(actions));
    DEME_ASSIGN_OR_RETURN(
        rows, ReadActions(bytes, actions,
                          static_cast<int>(std::ranges::count_if(body.cells, voxel::IsMuscle))));
  }
  const uint64_t run = replicate.value_or(creature.replicate());
  return Subject{source, std::move(creature), std::move(rows), std::move(chosen_draws),
                 run,    std::move(design)};
}

}  // namespace deme::cli
