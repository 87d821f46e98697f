// Runs episodes for scripts/compare-evogym, which writes a line of JSON and reads one back. See
// engines.py for the keys. With the argument --avx2, it uses no later instruction set.

#include <hwy/targets.h>

#include <ctime>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/base/status.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/gym/episode.h"
#include "core/models/creatures/gym/world_file.h"

namespace deme::gym {
namespace {

using Json = nlohmann::json;
using Rows = std::vector<std::vector<double>>;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The scripts know each sense by a letter: W, Q and D are the load's.
std::string LettersOf(const Task& task) {
  std::string letters;
  for (const Sense& sense : task.senses) {
    letters += (sense.subject.empty() ? "VSOFC-G" : "W-Q--D-")[static_cast<int>(sense.kind)];
  }
  return letters;
}

Json ListTasks() {
  Json tasks = Json::array();
  for (const Task& task : Tasks()) {
    tasks.push_back({{"name", task.name},
                     {"steps", task.steps},
                     {"senses", LettersOf(task)},
                     {"start", {task.start_x, task.start_y}},
                     {"built_in", task.built_in()}});
  }
  return tasks;
}

absl::StatusOr<World> LoadWorld(const Task& task, const std::string& path) {
  if (path.empty() && task.built_in()) return task.built_in_world();
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  absl::StatusOr<World> world = ReadWorld(text.str());
  DEME_RETURN_IF_ERROR(WithContext(world.ok() ? CheckWorld(task, *world) : world.status(), path));
  return world;
}

class Probe {
 public:
  absl::StatusOr<Json> Answer(const Json& request) {
    if (!request.contains("task")) return Json{{"tasks", ListTasks()}};
    DEME_ASSIGN_OR_RETURN(const Scene* scene, SceneOf(request));
    const Grid body = Grid::FromDigits(request.at("body").get<std::string>());
    const Start start{.draws = request.value("draws", std::vector<int>()),
                      .nudge = request.value("nudge", 0.0)};
    DEME_RETURN_IF_ERROR(CheckBody(*scene, body));
    if (!start.draws.empty()) DEME_RETURN_IF_ERROR(CheckDraws(scene->task(), start.draws));
    const Rows cycle = request.at("cycle");
    if (cycle.empty() || std::ranges::any_of(cycle, [&](const auto& row) {
          return std::ssize(row) != body.muscles();
        })) {
      return absl::InvalidArgumentError("the cycle needs rows with a number for each muscle");
    }

    const double began = CpuSeconds();
    episode_.Reset(*scene, body, start);
    Json answer = Play(episode_, cycle, request.at("steps"), request.value("mode", "search"));
    answer["seconds"] = CpuSeconds() - began;
    const Outcome& outcome = episode_.outcome();
    answer.update({{"score", outcome.score},
                   {"steps", outcome.steps},
                   {"ended", outcome.ended()},
                   {"ending", outcome.ending.name}});
    return answer;
  }

 private:
  absl::StatusOr<const Scene*> SceneOf(const Json& request) {
    // Modes are timed against each other, so each pays for its own recording of the scenery.
    const Json key = {request.at("task"), request.at("world"), request.at("shift"),
                      request.value("mode", "search")};
    if (const auto found = scenes_.find(key); found != scenes_.end()) return &found->second;
    const Task* const named = FindTask(request.at("task").get<std::string>());
    if (named == nullptr)
      return absl::NotFoundError("no task is named " + request.at("task").dump());
    Task task = *named;
    task.start_x += request.at("shift").at(0).get<int>();
    task.start_y += request.at("shift").at(1).get<int>();
    DEME_ASSIGN_OR_RETURN(World world, LoadWorld(task, request.at("world")));
    return &scenes_.try_emplace(key, task, std::move(world)).first->second;
  }

  // A "search" wants only the score. An "environment" is stepped from outside and observes after
  // each step, and a "trace" also keeps all that it sees.
  static Json Play(Episode& episode, const Rows& cycle, int steps, const std::string& mode) {
    const Outcome& outcome = episode.outcome();
    const auto next_row = [&]() -> const auto& { return cycle[outcome.steps % cycle.size()]; };
    if (mode == "search") {
      while (!outcome.over() && outcome.steps < steps) episode.Step(next_row());
      return Json::object();
    }
    const bool keep = mode == "trace";
    std::vector<double> rewards;
    Rows observations;
    std::vector<double> observation(episode.observation_size());
    for (;;) {
      episode.Observe(observation);
      if (keep) observations.push_back(observation);
      if (outcome.over() || outcome.steps == steps) break;
      const double reward = episode.Step(next_row());
      if (keep) rewards.push_back(reward);
    }
    return {{"rewards", rewards}, {"observations", observations}};
  }

  std::map<Json, Scene> scenes_;
  Episode episode_;
};

}  // namespace
}  // namespace deme::gym

int main(int argc, char** argv) {
  // Better targets have lower bits.
  if (argc > 1 && std::string_view(argv[1]) == "--avx2") hwy::DisableTargets(HWY_AVX2 - 1);
  deme::gym::Probe probe;
  for (std::string line; std::getline(std::cin, line);) {
    const auto answer = probe.Answer(nlohmann::json::parse(line));
    std::cout << (answer.ok() ? *answer
                              : nlohmann::json{{"error", deme::MessageOf(answer.status())}})
              << std::endl;
  }
}
