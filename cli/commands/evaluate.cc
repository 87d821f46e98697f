#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/creature_options.h"
#include "cli/commands/destination.h"
#include "cli/commands/scoreboard.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/models/creatures/evolution/assessment.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/trace_table.h"
#include "core/results/csv.h"
#include "core/views/table_sinks.h"

namespace deme::cli {
namespace {

using evolution::Assessment;
using evolution::TrialResult;
using Json = nlohmann::ordered_json;

struct EvaluateFlags {
  std::vector<std::string> sources;
  CreatureFlags creature;
  std::string out;
  std::string trace;
  bool examine = false;
  std::optional<int64_t> threads;
  bool json = false;
};

// Of one creature in one heat.
struct Examination {
  Assessment whole;
  uint32_t trials = 1;
  // On each terrain alone, if there are several.
  std::vector<TrialResult> terrains;
};

absl::StatusOr<Examination> ExamineOne(const Lineup& lineup, const Heat& heat) {
  Watch watch;
  const std::vector trial = {lineup.TrialOf(0, heat)};
  DEME_ASSIGN_OR_RETURN(auto assessments, Assess(heat.settings, trial, /*examine=*/true, watch));
  Examination examination = {std::move(assessments.front()), heat.settings.trials()};
  const int terrains = heat.settings.terrain_size();
  for (int terrain = 0; terrains > 1 && terrain < terrains; ++terrain) {
    DEME_ASSIGN_OR_RETURN(assessments, Assess(evolution::OnTerrain(heat.settings, terrain), trial,
                                              /*examine=*/false, watch));
    examination.terrains.push_back(assessments.front().score.result);
  }
  return examination;
}

void AddResult(const std::string& prefix, const TrialResult& result, Json& json) {
  json[prefix + "fitness"] = ScoreAsWritten(result.fitness, result);
  json[prefix + "valid"] = result.valid();
  json[prefix + "cause"] = result.valid() ? Json() : Json(voxel::CauseName(result.invalid));
  json[prefix + "time"] = result.valid() ? Json() : Json(AsWritten(result.invalid_time));
  json[prefix + "reached"] = ScoreAsWritten(result.reached, result);
}

Json ExaminationJson(const Examination& examination) {
  const auto& [score, second, champion, flags] = examination.whole;
  Json json;
  AddResult("", score.result, json);
  if (champion.has_noiseless_fitness()) {
    json.update({{"trials", examination.trials},
                 {"invalid_trials", score.invalid_trials},
                 {"sd", ScoreAsWritten(score.sd, score.result)},
                 {"noiseless_fitness", AsWritten(champion.noiseless_fitness())}});
  }
  if (const auto& episode = score.result.episode) {
    json.update({{"task", champion.creature().task()},
                 {"steps", episode->steps},
                 {"ended", episode->ended},
                 {"ending", episode->ending.empty() ? Json() : Json(episode->ending)},
                 {"draws", episode->draws},
                 {"nudged_fitness", AsWritten(champion.nudged_fitness())},
                 {"deepest_penetration", episode->deepest_penetration}});
  } else {
    AddResult("fine_", second, json);
    json["step_sensitive"] = score.result.valid() && IsStepSensitive(champion);
  }
  json["physics_version"] = champion.creature().physics_version();
  json["flags"] = flags;
  for (const TrialResult& terrain : examination.terrains) {
    AddResult("", terrain, json["terrains"].emplace_back());
  }
  return json;
}

std::string ResultText(const TrialResult& result) {
  if (result.valid()) return NumberText(ScoreAsWritten(result.fitness, result));
  std::string text = "invalid: " + std::string(voxel::CauseName(result.invalid));
  if (!result.episode) absl::StrAppend(&text, " ", result.invalid_time, " s after settling began");
  return absl::StrCat(text, ", having reached ", result.reached);
}

void PrintLine(const std::string& label, const std::string& value) {
  Print(absl::StrFormat("%-31s%s", label, value));
}

void PrintExamination(const Examination& examination) {
  const auto& [score, second, champion, flags] = examination.whole;
  PrintLine("Fitness", Styled(ResultText(score.result), Style::kBold));
  for (size_t i = 0; i < examination.terrains.size(); ++i) {
    PrintLine(absl::StrCat("  On terrain ", i), ResultText(examination.terrains[i]));
  }
  if (examination.trials > 1) {
    PrintLine("Fresh trials", absl::StrCat(examination.trials, ", of which ", score.invalid_trials,
                                           " invalid; standard deviation ", score.sd));
  }
  if (champion.has_noiseless_fitness()) {
    if (examination.trials == 1) PrintLine("Fresh trials", "1; set evolution.trials for more");
    const float noiseless = champion.noiseless_fitness();
    PrintLine("Without noise", std::isnan(noiseless) ? "invalid" : NumberText(noiseless));
  }
  if (const auto& episode = score.result.episode) {
    PrintLine("Steps of " + champion.creature().task(),
              absl::StrCat(episode->steps, " (",
                           episode->ending.empty() ? "the actions ran out" : episode->ending, ")"));
    PrintLine("From slightly other starts", NumberText(champion.nudged_fitness()));
    PrintLine("Deepest penetration", absl::StrFormat("%.2g voxels", episode->deepest_penetration));
  } else {
    PrintLine("At a quarter of the time step", ResultText(second));
  }
  for (const std::string& flag : flags) Print(Styled(flag, Style::kYellow));
}

void NoteOtherFitness(const CreatureFlags& flags, const FoundCreature& found, double fitness) {
  const bool as_bred = !found.home && flags.experiment.empty() && flags.assignments.empty() &&
                       flags.actions.empty() && flags.draws.empty() && !flags.choice.replicate;
  const v1::Creature& creature = found.creature;
  if (!as_bred || !creature.has_fitness() || creature.fitness() == static_cast<float>(fitness)) {
    return;
  }
  Note(absl::StrCat("The file states a fitness of ", NumberText(creature.fitness()),
                    ". If it was bred under other settings, give them with --experiment."));
}

absl::Status DescribeOne(const EvaluateFlags& flags, const Lineup& lineup) {
  const bool several = lineup.heats.size() > 1;
  Json list = Json::array();
  for (const Heat& heat : lineup.heats) {
    DEME_ASSIGN_OR_RETURN(const Examination examination, ExamineOne(lineup, heat));
    if (flags.json) {
      list.push_back(several ? Json{{"condition", heat.condition}, {"label", heat.label}}
                             : Json::object());
      list.back().update(ExaminationJson(examination));
    } else {
      if (several) {
        Print(absl::StrCat(&heat == &lineup.heats.front() ? "" : "\n", "Condition ", heat.condition,
                           ": ", Harmless(heat.label)));
      }
      PrintExamination(examination);
    }
    NoteOtherFitness(flags.creature, lineup.creatures.front(),
                     examination.whole.score.result.fitness);
  }
  if (flags.json) PrintJson(several ? list : list.front());
  return absl::OkStatus();
}

absl::Status SaveCsv(const std::string& path,
                     const std::function<absl::Status(results::RowSink&)>& write) {
  return WriteTo(path, [&](const Writer& writer) {
    results::CsvSink sink(writer);
    DEME_RETURN_IF_ERROR(write(sink));
    return sink.Flush();
  });
}

// Without the bodies, and without columns that say the same of every row.
void PrintScores(const Json& table) {
  const Json& rows = table["rows"];
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> texts(rows.size());
  for (size_t column = 0; column < table["columns"].size(); ++column) {
    const std::string name = table["columns"][column];
    const bool varies = std::ranges::any_of(
        rows, [&](const Json& row) { return row[column] != rows.front()[column]; });
    if (name == "body" || (!varies && name != "fitness" && name != "flagged")) continue;
    header.push_back(name);
    for (size_t row = 0; row < rows.size(); ++row) {
      const Json& cell = rows[row][column];
      texts[row].push_back(cell.is_null()           ? ""
                           : cell.is_string()       ? cell.get<std::string>()
                           : cell.is_number_float() ? absl::StrFormat("%.4g", cell.get<double>())
                                                    : cell.dump());
    }
  }
  Print(TableText(header, texts));
}

absl::Status ScoreMany(const EvaluateFlags& flags, const Lineup& lineup) {
  DEME_ASSIGN_OR_RETURN(const int threads, ChosenThreads(flags.threads));
  const auto write = [&](results::RowSink& sink) {
    return WriteScoreboard(lineup, {threads, flags.examine}, sink);
  };
  if (!flags.out.empty()) return SaveCsv(flags.out, write);
  views::JsonTable sink(size_t{0});
  DEME_RETURN_IF_ERROR(write(sink));
  const Json table = sink.Table();
  if (!flags.json) {
    PrintScores(table);
    return absl::OkStatus();
  }
  Json list = Json::array();
  for (const Json& row : table["rows"]) {
    Json& object = list.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) object[table["columns"][i].get<std::string>()] = row[i];
  }
  PrintJson(list);
  return absl::OkStatus();
}

absl::Status SaveTrace(const std::string& path, const Lineup& lineup) {
  const Heat& heat = lineup.heats.front();
  if (lineup.creatures.size() > 1) {
    return Refusal(
        "--trace: there are ", lineup.creatures.size(),
        " creatures; name the file of one, or choose it with --condition, --replicate or --id");
  }
  if (lineup.heats.size() > 1)
    return Refusal("--trace: there are ", lineup.heats.size(),
                   " conditions; choose one with --condition");
  if (heat.settings.terrain_size() > 1) {
    return Refusal("--trace: there are ", heat.settings.terrain_size(),
                   " terrains; choose one, as with --set evolution.terrain=flat");
  }
  return SaveCsv(path, [&](results::RowSink& sink) {
    return results::WriteTrialTrace(heat.settings, lineup.TrialOf(0, heat), sink);
  });
}

absl::Status Evaluate(const EvaluateFlags& flags) {
  if (flags.json && !flags.out.empty()) return Refusal("give --json or --out, not both");
  DEME_ASSIGN_OR_RETURN(const Lineup lineup, flags.creature.Read(flags.sources));
  if (!flags.trace.empty()) DEME_RETURN_IF_ERROR(SaveTrace(flags.trace, lineup));
  return (lineup.creatures.size() == 1 && flags.out.empty() ? DescribeOne : ScoreMany)(flags,
                                                                                       lineup);
}

}  // namespace

Command EvaluateCommand() {
  auto flags = std::make_shared<EvaluateFlags>();
  Command command{
      .name = "evaluate",
      .summary = "Give creatures fresh trials, and check that their scores can be trusted.",
      .examples = {"deme evaluate champion.json",
                   "deme evaluate champion.json --set evolution.terrain.kind=stairs_up",
                   "deme evaluate champion.json --trace gait.csv",
                   "deme evaluate results --population --experiment noisy.yaml --out scores.csv",
                   "deme evaluate robot.npz --set evolution.task=Walker-v0 --actions actions.npy"},
      .options = {{"FILE", "",
                   "Creature files, folders of them, result folders or, with --actions, a body. A "
                   "stated fitness "
                   "is not used.",
                   &flags->sources, true},
                  {"--out", "FILE",
                   "Write a CSV file with a row for each creature, condition and terrain.",
                   &flags->out},
                  {"--examine", "", "Add to those rows the checks that a single creature gets.",
                   &flags->examine},
                  {"--trace", "FILE", "Write every step of one creature's trial as CSV.",
                   &flags->trace}},
      .run = [flags] { return Evaluate(*flags); }};
  flags->creature.AddTo(command);
  command.options.push_back(ThreadsOption(&flags->threads));
  command.options.push_back(JsonOption(&flags->json));
  return command;
}

}  // namespace deme::cli
