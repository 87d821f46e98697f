#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/commands/destination.h"
#include "cli/models/creatures/trial_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "cli/terminal/progress_bar.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/models/creatures/evaluation/examination.h"
#include "core/models/creatures/evaluation/score_table.h"
#include "core/models/creatures/evaluation/trace_table.h"
#include "core/views/table_sinks.h"

namespace deme::cli {
namespace {

using evolution::TrialPlan;
using Json = nlohmann::ordered_json;

struct EvaluateFlags {
  std::vector<std::string> sources;
  evolution::TrialRequest creature;
  std::string out;
  std::string trace;
  bool examine = false;
  std::optional<int64_t> threads;
  bool json = false;
};

// Of the keys with this prefix in an `ExaminationJson`.
std::string ResultText(const Json& json, const std::string& prefix = "") {
  if (json[prefix + "valid"]) return NumberText(json[prefix + "fitness"].get<double>());
  std::string text = "invalid: " + json[prefix + "cause"].get<std::string>();
  if (!json.contains("task"))
    absl::StrAppend(&text, " ", json[prefix + "time"].get<double>(), " s after settling began");
  return absl::StrCat(text, ", having reached ", json[prefix + "reached"].get<double>());
}

void PrintExamination(const Json& json) {
  const auto print = [](const std::string& label, const auto&... parts) {
    Print(absl::StrFormat("%-31s%s", label, absl::StrCat(parts...)));
  };
  const auto number = [&](const char* key) { return json[key].get<double>(); };
  print("Fitness", Styled(ResultText(json), Style::kBold));
  for (size_t i = 0; json.contains("terrains") && i < json["terrains"].size(); ++i)
    print(absl::StrCat("  On terrain ", i), ResultText(json["terrains"][i]));
  if (json.contains("trials")) {
    print("Fresh trials", number("trials"),
          number("trials") == 1 ? "; set evolution.trials for more"
                                : absl::StrCat(", of which ", number("invalid_trials"),
                                               " invalid; standard deviation ", number("sd")));
    const double noiseless = number("noiseless_fitness");
    print("Without noise", std::isnan(noiseless) ? "invalid" : NumberText(noiseless));
  }
  if (json.contains("task")) {
    print("Steps of " + json["task"].get<std::string>(), number("steps"), " (",
          json["ending"].is_null() ? "the actions ran out" : json["ending"].get<std::string>(),
          ")");
    print("From slightly other starts", NumberText(number("nudged_fitness")));
    print("Deepest penetration", absl::StrFormat("%.2g voxels", number("deepest_penetration")));
    if (json["valid"] && !json.contains("trials") && number("episode_score") != number("fitness"))
      print("With the gain from that", NumberText(number("episode_score")));
    const Json measures = json.value("measures", Json::object());
    for (const auto& [name, value] : measures.items()) print(name, value.get<double>());
  } else {
    print("At a quarter of the time step", ResultText(json, "fine_"));
  }
  for (const Json& flag : json["flags"]) Print(Styled(flag, Style::kYellow));
}

void NoteOtherFitness(const evolution::TrialRequest& flags, const evolution::FoundCreature& found,
                      double fitness) {
  const bool as_bred = !found.home && flags.experiment.empty() && flags.assignments.empty() &&
                       flags.actions.empty() && flags.draws.empty() && !flags.choice.replicate;
  const v1::Creature& creature = found.creature;
  if (!as_bred || !creature.has_fitness() || creature.fitness() == static_cast<float>(fitness)) {
    return;
  }
  Note(absl::StrCat("The file states a fitness of ", NumberText(creature.fitness()),
                    ". If it was bred under other settings, give them with --experiment."));
}

absl::Status DescribeOne(const EvaluateFlags& flags, const TrialPlan& plan) {
  const bool several = plan.groups.size() > 1;
  Json list = Json::array();
  for (const evolution::TrialGroup& group : plan.groups) {
    DEME_ASSIGN_OR_RETURN(const Json examination,
                          ExaminationJson(plan.TrialOf(0, group), group.setup));
    if (flags.json) {
      list.push_back(several ? Json{{"condition", group.condition}, {"label", group.label}}
                             : Json::object());
      list.back().update(examination);
    } else {
      if (several) {
        Print(absl::StrCat(&group == &plan.groups.front() ? "" : "\n", "Condition ",
                           group.condition, ": ", Harmless(group.label)));
      }
      PrintExamination(examination);
    }
    if (examination["flags"].empty())
      NoteOtherFitness(flags.creature, plan.creatures.front(), examination["fitness"]);
  }
  if (flags.json) PrintJson(several ? list : list.front());
  return absl::OkStatus();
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

absl::Status ScoreMany(const EvaluateFlags& flags, const TrialPlan& plan) {
  DEME_ASSIGN_OR_RETURN(const int threads, ChosenThreads(flags.threads));
  const auto write = [&](results::RowSink& sink) {
    ProgressBar bar("scores");
    const auto show = [&](int64_t done, int64_t total) { bar.Update(done, total); };
    return WriteScoreTable(plan, {threads, flags.examine, show}, sink);
  };
  if (!flags.out.empty()) return WriteCsvTo(flags.out, write);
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

absl::Status Evaluate(const EvaluateFlags& flags) {
  if (flags.json && !flags.out.empty()) return Refusal("give --json or --out, not both");
  DEME_ASSIGN_OR_RETURN(const TrialPlan plan, flags.creature.Read(flags.sources));
  if (!flags.trace.empty()) {
    DEME_RETURN_IF_ERROR(WriteCsvTo(
        flags.trace, [&](results::RowSink& sink) { return WriteTraceTable(plan, sink); }));
  }
  return (plan.creatures.size() == 1 && flags.out.empty() ? DescribeOne : ScoreMany)(flags, plan);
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
                   "stated fitness is not used.",
                   &flags->sources, true},
                  {"--out", "FILE",
                   "Write a CSV file with a row for each creature, condition and terrain.",
                   &flags->out},
                  {"--examine", "", "Add to those rows the checks that a single creature gets.",
                   &flags->examine},
                  {"--trace", "FILE", "Write every step of one creature's trial as CSV.",
                   &flags->trace}},
      .run = [flags] { return Evaluate(*flags); }};
  AddTrialOptions(flags->creature, command);
  command.options.push_back(ThreadsOption(&flags->threads));
  command.options.push_back(JsonOption(&flags->json));
  return command;
}

}  // namespace deme::cli
