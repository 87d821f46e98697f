#include "core/models/creatures/gym/tasks.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/node_text.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/files/rules_form.h"
#include "core/models/creatures/files/task_worlds.h"
#include "core/models/creatures/rules/task_rules.h"

namespace deme::cli {
namespace {

struct TasksFlags {
  std::string name;
  std::string worlds;
  bool json = false;
};

// A row of an observation. Its place and size may depend on n, the number of the robot's points.
struct ObservedPart {
  std::string sense;
  std::string first;
  std::string size;
};

std::vector<ObservedPart> LayoutOfObservation(const gym::Task& task) {
  std::vector<ObservedPart> parts;
  int fixed = 0;
  bool is_past_shape = false;
  for (const gym::Sense& sense : task.senses) {
    const bool is_shape = sense.kind == gym::Sense::Kind::kShape;
    const int size = task.SizeOf(sense, 0);
    parts.push_back({sense.Text(), absl::StrCat(is_past_shape ? "2n + " : "", fixed),
                     is_shape ? "2n" : std::to_string(size)});
    fixed += size;
    is_past_shape |= is_shape;
  }
  return parts;
}

// In the order of the kinds of senses.
constexpr std::array kMeaningsOfSenses = {"the mean over its points: x, y",
                                          "each point less the centre: all x, then all y",
                                          "anticlockwise, from 0 to 2 pi",
                                          "distances down, from left to right",
                                          "distances up, from left to right",
                                          "its centre less the robot's: x, y",
                                          "its index, its x, and that less the robot's",
                                          "a formula"};

std::string AboutWorld(const gym::Task& task) {
  std::string text = task.built_in() ? "The world is built in."
                                     : "The world is Evolution Gym's " + task.world_file() + ".";
  if (!task.objects.empty())
    absl::StrAppend(&text, " The task adds ", task.objects.size(), " objects.");
  if (task.chance == gym::Chance::kShift) text += " Each episode shifts them at random.";
  if (task.chance == gym::Chance::kGoals) text += " Each episode draws a list of goals.";
  return text;
}

// As an experiment, with the rest in comments.
absl::Status ShowTask(const TasksFlags& flags) {
  const input::Field* key = v1::Evolution::descriptor()->FindFieldByName("task");
  DEME_ASSIGN_OR_RETURN(const input::Value name,
                        input::ReadValue(input::Node::String(flags.name), key, ""));
  const gym::Task& task = *gym::FindTask(std::get<std::string>(name));
  const input::Node rules = input::RulesNode(gym::RulesOf(task));
  nlohmann::ordered_json observation;
  std::vector<std::vector<std::string>> rows;
  for (const auto& [sense, first, size] : LayoutOfObservation(task)) {
    observation.push_back({{"sense", sense}, {"first", first}, {"size", size}});
    rows.push_back(
        {sense, first, size, kMeaningsOfSenses[static_cast<int>(task.senses[rows.size()].kind)]});
  }
  if (flags.json) {
    PrintJson({{"name", task.name},
               {"built_in", task.built_in()},
               {"rules", nlohmann::ordered_json::parse(input::CompactJson(rules))},
               {"observation", observation}});
    return absl::OkStatus();
  }
  input::Node evolution = input::Node::Mapping();
  evolution.Add("task", input::Node::String(std::string(task.name)));
  evolution.Add("rules", rules);
  input::Node experiment = input::Node::Mapping();
  experiment.Add("evolution", std::move(evolution));
  const std::string notes = absl::StrCat(
      AboutWorld(task), "\nThe observation, where n is the number of the robot's points:\n",
      absl::StripTrailingAsciiWhitespace(
          TableText({"sense", "first", "size", "values"}, rows, false)));
  Print(absl::StrCat(input::IndentedYaml(experiment), "\n# ",
                     absl::StrReplaceAll(notes, {{"\n", "\n# "}})));
  return absl::OkStatus();
}

absl::Status ListTasks(const TasksFlags& flags) {
  // The variable may name a folder that is yet to be filled, which the list then says.
  const char* variable = std::getenv(input::kWorldsVariable);
  if (!flags.worlds.empty() && (variable == nullptr || flags.worlds != variable)) {
    DEME_RETURN_IF_ERROR(
        WithContext(input::CheckWorldsFolder(flags.worlds, input::ReadBytes), "--worlds"));
  }
  nlohmann::ordered_json list;
  std::vector<std::vector<std::string>> rows;
  int missing = 0;
  for (const gym::Task& task : gym::Tasks()) {
    const std::filesystem::path file = std::filesystem::path(flags.worlds) / task.world_file();
    std::error_code ignored;
    const bool found = !flags.worlds.empty() && std::filesystem::is_regular_file(file, ignored);
    const char* world = task.built_in() ? "built in" : found ? "found" : "missing";
    missing += !task.built_in() && !found;
    rows.push_back({std::string(task.name), std::to_string(task.steps), world});
    list.push_back({{"name", task.name},
                    {"steps", task.steps},
                    {"built_in", task.built_in()},
                    {"available", task.built_in() || found}});
  }
  if (flags.json) {
    PrintJson(list);
    return absl::OkStatus();
  }
  Print(TableText({"task", "steps", "world"}, rows));
  if (missing > 0) {
    Print(absl::StrCat("\nWorlds are missing for ", missing, " of them. ",
                       evolution::HowToGetWorlds()));
  }
  return absl::OkStatus();
}

}  // namespace

Command TasksCommand() {
  auto flags = std::make_shared<TasksFlags>();
  return {
      .name = "tasks",
      .summary =
          "List Evolution Gym's tasks and whether their worlds are at hand, or show one's rules.",
      .examples = {"deme tasks", "deme tasks Walker-v0",
                   "deme tasks --worlds evogym/envs/sim_files --json"},
      .options = {{"NAME", "", "A task, whose rules are printed as an experiment.", &flags->name},
                  {.name = "--worlds",
                   .value_name = "DIR",
                   .help = "The folder of Evolution Gym's world files.",
                   .target = &flags->worlds,
                   .variable = input::kWorldsVariable},
                  JsonOption(&flags->json)},
      .provisos = {{{"--worlds"}, [flags] { return flags->name.empty(); }, "with a task's name"}},
      .run = [flags] { return flags->name.empty() ? ListTasks(*flags) : ShowTask(*flags); }};
}

}  // namespace deme::cli
