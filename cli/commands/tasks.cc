#include "core/models/creatures/gym/tasks.h"

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/terminal/json.h"
#include "cli/terminal/output.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/files/task_worlds.h"

namespace deme::cli {
namespace {

struct TasksFlags {
  std::string worlds;
  bool json = false;
};

absl::Status ListTasks(const TasksFlags& flags) {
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
  return {.name = "tasks",
          .summary = "List Evolution Gym's tasks, and whether their worlds are at hand.",
          .examples = {"deme tasks", "deme tasks --worlds evogym/envs/sim_files --json"},
          .options = {{.name = "--worlds",
                       .value_name = "DIR",
                       .help = "The folder of Evolution Gym's world files.",
                       .target = &flags->worlds,
                       .variable = input::kWorldsVariable},
                      JsonOption(&flags->json)},
          .run = [flags] { return ListTasks(*flags); }};
}

}  // namespace deme::cli
