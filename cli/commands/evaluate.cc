#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/creature_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/voxel/evaluator.h"

namespace deme::cli {
namespace {

struct Flags {
  std::string creature;
  TrialFlags trial;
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
  DEME_ASSIGN_OR_RETURN(const v1::Evolution chosen,
                        flags.trial.SettingsFor(creature, flags.creature));
  const voxel::TrialSettings settings = evolution::TrialSettingsOf(chosen);
  const StandardFloatMode float_mode;
  const voxel::Genome genome = evolution::GenomeOf(creature);
  const Trials trials{
      .standard = voxel::Evaluator(settings).Evaluate(genome),
      .fine = voxel::Evaluator(evolution::AtQuarterStep(settings)).Evaluate(genome)};
  (flags.json ? PrintAsJson : PrintAsText)(trials);
  if (creature.has_fitness() && creature.fitness() != trials.standard.fitness &&
      flags.trial.experiment.empty() && flags.trial.assignments.empty()) {
    Note(absl::StrCat("The file states a fitness of ", NumberText(creature.fitness()),
                      ". If it was bred under other settings, give them with --experiment."));
  }
  return absl::OkStatus();
}

}  // namespace

Command EvaluateCommand() {
  auto flags = std::make_shared<Flags>();
  Command command{
      .name = "evaluate",
      .summary = "Give a creature a fresh trial, and another at a quarter of the time step.",
      .examples = {"deme evaluate champion.json",
                   "deme evaluate champion.json --experiment results --json",
                   "deme evaluate champion.json --set evolution.terrain.kind=stairs_up"},
      .options = {{"FILE", "", "A creature file. Its stated fitness is not used.", &flags->creature,
                   true}},
      .run = [flags] { return Evaluate(*flags); }};
  flags->trial.AddTo(command);
  command.options.push_back(JsonOption(&flags->json));
  return command;
}

}  // namespace deme::cli
