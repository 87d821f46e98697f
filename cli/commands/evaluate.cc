#include <cmath>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/folder/folder.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/evolution/conversions.h"
#include "core/experiment/creature_file.h"
#include "core/experiment/reader.h"
#include "core/math/float_mode.h"
#include "core/voxel/evaluator.h"

namespace deme::cli {
namespace {

struct Flags {
  std::string creature;
  std::string experiment;
  std::optional<int64_t> condition;
  std::vector<std::string> assignments;
  bool json = false;
};

struct Trials {
  voxel::Outcome standard;
  voxel::Outcome fine;

  bool StepSensitive() const {
    return standard.valid() &&
           evolution::OwesScoreToIntegrator(standard.fitness, fine.valid() ? fine.fitness : NAN);
  }
};

absl::StatusOr<Design> ReadDesign(const std::string& path) {
  std::error_code ignored;  // Reading it as a file reports that.
  if (!std::filesystem::is_directory(path, ignored)) return ReadExperimentFile(path);
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
  return folder.design;
}

// Those of the chosen condition, or the defaults.
absl::StatusOr<v1::Evolution> BaseSettings(const Flags& flags) {
  if (flags.experiment.empty()) {
    if (flags.condition) return absl::InvalidArgumentError("--condition needs --experiment");
    return v1::Evolution();
  }
  DEME_ASSIGN_OR_RETURN(const Design design, ReadDesign(flags.experiment));
  if (!design.experiment().has_evolution()) {
    return absl::InvalidArgumentError(
        absl::StrCat(flags.experiment, ": is an ecosystem, and a creature needs an evolution"));
  }
  const int64_t condition = flags.condition.value_or(design.conditions() == 1 ? 0 : -1);
  if (condition < 0 || condition >= design.conditions()) {
    return absl::InvalidArgumentError(
        absl::StrCat(flags.experiment, ": give --condition, from 0 to ", design.conditions() - 1));
  }
  DEME_ASSIGN_OR_RETURN(const v1::Model model, design.Settings(condition));
  return model.evolution();
}

absl::StatusOr<voxel::TrialSettings> SettingsFor(const v1::Creature& creature, const Flags& flags) {
  DEME_ASSIGN_OR_RETURN(const v1::Evolution base, BaseSettings(flags));
  v1::Experiment experiment;
  v1::Evolution& fitted = *experiment.mutable_evolution() = evolution::FittedTo(creature, base);
  fitted.clear_body();
  *fitted.mutable_start_from() = creature;
  DEME_ASSIGN_OR_RETURN(const Design design, WithOverrides(experiment, flags.assignments));
  DEME_ASSIGN_OR_RETURN(const v1::Model model, design.Settings(0));
  DEME_RETURN_IF_ERROR(
      WithContext(evolution::CheckCreature(creature, model.evolution()), flags.creature));
  return evolution::TrialSettingsOf(model.evolution());
}

void AddOutcome(const std::string& prefix, const voxel::Outcome& outcome,
                nlohmann::ordered_json& json) {
  json[prefix + "fitness"] = AsWritten(outcome.fitness);
  json[prefix + "valid"] = outcome.valid();
  json[prefix + "cause"] = nullptr;
  json[prefix + "time"] = nullptr;
  if (outcome.valid()) return;
  json[prefix + "cause"] = voxel::CauseName(outcome.invalid);
  json[prefix + "time"] = AsWritten(outcome.invalid_time);
}

void PrintAsJson(const Trials& trials) {
  nlohmann::ordered_json json;
  AddOutcome("", trials.standard, json);
  AddOutcome("fine_", trials.fine, json);
  json["step_sensitive"] = trials.StepSensitive();
  json["physics_version"] = voxel::kPhysicsVersion;
  PrintJson(json);
}

std::string OutcomeText(const voxel::Outcome& outcome) {
  if (outcome.valid()) return NumberText(outcome.fitness);
  return absl::StrCat("invalid: ", std::string(voxel::CauseName(outcome.invalid)), " ",
                      outcome.invalid_time, " s after settling began");
}

void PrintAsText(const Trials& trials) {
  Print("Fitness                        " + Styled(OutcomeText(trials.standard), Style::kBold));
  Print("At a quarter of the time step  " + OutcomeText(trials.fine));
  if (trials.StepSensitive()) {
    Print(Styled("This creature owes its score to the integrator.", Style::kYellow));
  }
}

absl::Status Evaluate(const Flags& flags) {
  DEME_ASSIGN_OR_RETURN(const v1::Creature creature, ReadCreatureFile(flags.creature));
  DEME_ASSIGN_OR_RETURN(const voxel::TrialSettings settings, SettingsFor(creature, flags));
  const StandardFloatMode float_mode;
  const voxel::Genome genome = evolution::GenomeOf(creature);
  const Trials trials{
      .standard = voxel::Evaluator(settings).Evaluate(genome),
      .fine = voxel::Evaluator(evolution::AtQuarterStep(settings)).Evaluate(genome)};
  (flags.json ? PrintAsJson : PrintAsText)(trials);
  if (creature.has_fitness() && creature.fitness() != trials.standard.fitness &&
      flags.experiment.empty() && flags.assignments.empty()) {
    Note(absl::StrCat("The file states a fitness of ", NumberText(creature.fitness()),
                      ". If it was bred under other settings, give them with --experiment."));
  }
  return absl::OkStatus();
}

}  // namespace

Command EvaluateCommand() {
  auto flags = std::make_shared<Flags>();
  return {.name = "evaluate",
          .summary = "Give a creature a fresh trial, and another at a quarter of the time step.",
          .examples = {"deme evaluate champion.json",
                       "deme evaluate champion.json --experiment results --json",
                       "deme evaluate champion.json --set evolution.terrain.kind=stairs_up"},
          .options = {{"FILE", "", "A creature file. Its stated fitness is not used.",
                       &flags->creature, true},
                      {"--experiment", "FILE",
                       "An experiment file or result folder, whose terrain, objective and physics "
                       "replace the defaults.",
                       &flags->experiment},
                      {"--condition", "N", "Which condition, if the experiment has several.",
                       &flags->condition},
                      SetOption(&flags->assignments),
                      JsonOption(&flags->json)},
          .run = [flags] { return Evaluate(*flags); }};
}

}  // namespace deme::cli
