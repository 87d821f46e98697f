#include "cli/commands/creature_options.h"

#include <filesystem>

#include "cli/commands/common_options.h"
#include "core/experiment/reader.h"
#include "core/folder/folder.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/results/selector.h"

namespace deme::cli {
namespace {

absl::StatusOr<Design> ReadDesign(const std::string& path) {
  std::error_code ignored;  // Reading it as a file reports that.
  if (!std::filesystem::is_directory(path, ignored)) return ReadExperimentFile(path);
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
  return folder.design;
}

// Those of the chosen condition, or the defaults.
absl::StatusOr<v1::Evolution> BaseSettings(const TrialFlags& flags) {
  if (flags.experiment.empty()) {
    if (!flags.condition.empty())
      return absl::InvalidArgumentError("--condition needs --experiment");
    return v1::Evolution();
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadDesign(flags.experiment));
  DEME_ASSIGN_OR_RETURN(const int64_t condition, flags.ChosenCondition(design));
  DEME_ASSIGN_OR_RETURN(const v1::Model model, design.Settings(condition));
  return model.evolution();
}

}  // namespace

void TrialFlags::AddTo(Command& command) {
  command.options.push_back({"--experiment", "FILE",
                             "An experiment file or result folder, whose terrain, objective and "
                             "physics replace the defaults.",
                             &experiment});
  command.options.push_back(
      {"--condition", "CONDITION",
       "Which one, if the experiment has several: a number, a name or KEY=VALUE.", &condition});
  command.options.push_back(SetOption(&assignments));
}

absl::StatusOr<int64_t> TrialFlags::ChosenCondition(const Design& design) const {
  if (!design.experiment().has_evolution()) {
    return absl::InvalidArgumentError(
        absl::StrCat(experiment, ": is an ecosystem, and a creature needs an evolution"));
  }
  if (!condition.empty()) return results::SelectCondition(design, condition);
  if (design.conditions() == 1) return 0;
  return absl::InvalidArgumentError(
      absl::StrCat(experiment, ": give --condition, from 0 to ", design.conditions() - 1));
}

absl::StatusOr<v1::Evolution> TrialFlags::SettingsFor(const v1::Creature& creature,
                                                      const std::string& source) const {
  DEME_ASSIGN_OR_RETURN(const v1::Evolution base, BaseSettings(*this));
  v1::Experiment trial;
  v1::Evolution& fitted = *trial.mutable_evolution() = evolution::FittedTo(creature, base);
  fitted.clear_body();
  *fitted.mutable_start_from() = creature;
  DEME_ASSIGN_OR_RETURN(const Design design, WithOverrides(trial, assignments));
  DEME_ASSIGN_OR_RETURN(const v1::Model model, design.Settings(0));
  DEME_RETURN_IF_ERROR(WithContext(evolution::CheckCreature(creature, model.evolution()), source));
  return model.evolution();
}

}  // namespace deme::cli
