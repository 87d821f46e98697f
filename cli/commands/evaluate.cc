#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/creature_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/models/creatures/evolution/assessment.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/results/selector.h"

namespace deme::cli {
namespace {

using evolution::Assessment;
using evolution::TrialResult;
using Json = nlohmann::ordered_json;

constexpr int64_t kMaxConditions = 10'000;

struct EvaluateFlags {
  SubjectFlags subject;
  bool json = false;
};

// A task's scores have 64 bits, and those of deme's own physics 32.
double FitnessOf(const TrialResult& result) {
  return result.episode ? result.fitness : AsWritten(static_cast<float>(result.fitness));
}

void AddResult(const std::string& prefix, const TrialResult& result, Json& json) {
  json[prefix + "fitness"] = FitnessOf(result);
  json[prefix + "valid"] = result.valid();
  json[prefix + "cause"] = result.valid() ? Json() : Json(voxel::CauseName(result.invalid));
  json[prefix + "time"] = result.valid() ? Json() : Json(AsWritten(result.invalid_time));
}

Json AssessmentJson(const Assessment& assessment) {
  Json json;
  AddResult("", assessment.result, json);
  if (const auto& episode = assessment.result.episode) {
    json.update({{"task", assessment.champion.creature().task()},
                 {"steps", episode->steps},
                 {"ended", episode->ended},
                 {"ending", episode->ending.empty() ? Json() : Json(episode->ending)},
                 {"draws", episode->draws},
                 {"nudged_fitness", AsWritten(assessment.champion.nudged_fitness())},
                 {"deepest_penetration", episode->deepest_penetration}});
  } else {
    AddResult("fine_", assessment.second, json);
    json["step_sensitive"] = assessment.result.valid() && IsStepSensitive(assessment.champion);
  }
  json["physics_version"] = assessment.champion.creature().physics_version();
  json["flags"] = assessment.flags;
  for (const TrialResult& terrain : assessment.terrains) {
    AddResult("", terrain, json["terrains"].emplace_back());
  }
  return json;
}

std::string ResultText(const TrialResult& result) {
  if (result.valid()) return NumberText(FitnessOf(result));
  const std::string cause = "invalid: " + std::string(voxel::CauseName(result.invalid));
  if (result.episode) return cause;
  return absl::StrCat(cause, " ", result.invalid_time, " s after settling began");
}

void PrintLine(const std::string& label, const std::string& value) {
  Print(absl::StrFormat("%-31s%s", label, value));
}

void PrintAsText(const Assessment& assessment) {
  PrintLine("Fitness", Styled(ResultText(assessment.result), Style::kBold));
  for (size_t i = 0; i < assessment.terrains.size(); ++i) {
    PrintLine(absl::StrCat("  On terrain ", i), ResultText(assessment.terrains[i]));
  }
  if (const auto& episode = assessment.result.episode) {
    PrintLine("Steps of " + assessment.champion.creature().task(),
              absl::StrCat(episode->steps, " (",
                           episode->ending.empty() ? "the actions ran out" : episode->ending, ")"));
    PrintLine("From slightly other starts", NumberText(assessment.champion.nudged_fitness()));
    PrintLine("Deepest penetration", absl::StrFormat("%.2g voxels", episode->deepest_penetration));
  } else {
    PrintLine("At a quarter of the time step", ResultText(assessment.second));
  }
  for (const std::string& flag : assessment.flags) Print(Styled(flag, Style::kYellow));
}

void NoteOtherFitness(const SubjectFlags& flags, const v1::Creature& creature, double fitness) {
  const bool as_bred = flags.experiment.empty() && flags.assignments.empty() &&
                       flags.actions.empty() && flags.draws.empty() && !flags.replicate;
  if (!as_bred || !creature.has_fitness() || creature.fitness() == static_cast<float>(fitness)) {
    return;
  }
  Note(absl::StrCat("The file states a fitness of ", NumberText(creature.fitness()),
                    ". If it was bred under other settings, give them with --experiment."));
}

absl::Status Evaluate(const EvaluateFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const Subject subject, flags.subject.Read());
  const Design& design = subject.design;
  if (design.conditions() > kMaxConditions) {
    return Refusal("--set: `evaluate` takes at most ", kMaxConditions, " conditions");
  }
  const bool several = design.conditions() > 1;
  Json list = Json::array();
  for (int64_t condition = 0; condition < design.conditions(); ++condition) {
    DEME_ASSIGN_OR_RETURN(const v1::Evolution settings, subject.Settings(condition));
    DEME_ASSIGN_OR_RETURN(const Assessment assessment, Assess(settings, subject.trial()));
    const std::string label = results::ConditionLabel(design, condition);
    if (flags.json) {
      list.push_back(several ? Json{{"condition", condition}, {"label", label}} : Json::object());
      list.back().update(AssessmentJson(assessment));
    } else {
      if (several)
        Print(absl::StrCat(condition > 0 ? "\n" : "", "Condition ", condition, ": ",
                           Harmless(label)));
      PrintAsText(assessment);
    }
    NoteOtherFitness(flags.subject, subject.creature, assessment.result.fitness);
  }
  if (flags.json) PrintJson(several ? list : list.front());
  return absl::OkStatus();
}

}  // namespace

Command EvaluateCommand() {
  auto flags = std::make_shared<EvaluateFlags>();
  Command command{
      .name = "evaluate",
      .summary = "Give a creature a fresh trial, and check that its score can be trusted.",
      .examples = {"deme evaluate champion.json",
                   "deme evaluate champion.json --experiment results --json",
                   "deme evaluate champion.json --set evolution.terrain.kind=stairs_up",
                   "deme evaluate robot.npz --set evolution.task=Walker-v0 --actions actions.npy"},
      .options = {{"FILE", "",
                   "A creature file, a result folder or, with --actions, a body. A stated fitness "
                   "is not used.",
                   &flags->subject.source, true}},
      .run = [flags] { return Evaluate(*flags); }};
  flags->subject.AddTo(command);
  command.options.push_back(JsonOption(&flags->json));
  return command;
}

}  // namespace deme::cli
