// Evolution Gym's tasks through the command line.
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

// A floor of 12 with a soft block on it.
constexpr char kWorld[] = R"({"grid_width": 12, "grid_height": 2, "objects": {
    "ground": {"indices": [0,1,2,3,4,5,6,7,8,9,10,11], "types": [5,5,5,5,5,5,5,5,5,5,5,5]},
    "package": {"indices": [16, 17], "types": [2, 2]}}})";

class Tasks : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    std::filesystem::create_directory("worlds");
    std::ofstream("worlds/Thrower-v0.json") << kWorld;
    std::ofstream("tasks.yaml")
        << "evolution: {width: 2, height: 1, population: 4, generations: 2, worlds: worlds}\n"
           "sweep: {evolution.task: [Catcher-v0, thrower-v0]}\nseed: 7\nreplicates: 2\n";
  }

  nlohmann::json Tried(const Words& arguments) {
    const Outcome outcome = Deme(Words{"evaluate", "--json"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return nlohmann::json::parse(outcome.out);
  }
};

TEST_F(Tasks, WorldsTravelWithTheJobAndItsFolder) {
  const std::string alone = RunAlone("tasks.yaml", {"--set", "generations=3"});
  StartCoordinator();
  const std::string job = Submit("tasks.yaml");
  std::filesystem::remove_all("worlds");
  StartWorker("one");
  StartWorker("two");
  WaitAndFetch(job);
  EXPECT_EQ(Deme({"extend", job, "--generations", "3"}).status, 0);
  ExpectSameResults(WaitAndFetch(job), alone);
  EXPECT_EQ(Deme({"verify", alone}).status, 0);
  EXPECT_HAS(ReadFile(alone + "/runs.csv"), "nudged_fitness,start_sensitive,deepest_penetration");

  const Outcome without = Deme({"check", "tasks.yaml"});
  EXPECT_EQ(without.status, 2);
  EXPECT_HAS(without.errors, "worlds/Thrower-v0.json");
  EXPECT_HAS(without.errors, "pip install");
}

TEST_F(Tasks, AChampionScoresTheSameFromItsFileAndItsExport) {
  const std::string champion = RunAlone("tasks.yaml") + "/champions/c0-r1-best.json";
  const nlohmann::json tried = Tried({champion});
  EXPECT_FLOAT_EQ(tried["fitness"], std::stof(JsonField(ReadFile(champion), "fitness")));

  ASSERT_EQ(Deme({"export", champion, "--out", "gym"}).status, 0);
  EXPECT_EQ(Deme({"export", champion, "--out", "gym"}).status, 2);
  const std::string draws = tried["draws"][0].dump() + "," + tried["draws"][1].dump();
  EXPECT_EQ(Tried({"gym/robot.npz", "--actions", "gym/actions.npy", "--set", "task=Catcher-v0",
                   "--draws=" + draws})["fitness"],
            tried["episode_score"]);
  EXPECT_EQ(Deme({"render", champion, "--out", "catch.gif", "--width", "200"}).status, 0);
}

TEST_F(Tasks, AnOwnWorldRunsUnderAnyRulesUntilTheActionsEnd) {
  std::ofstream("body.txt") << "33\n";
  std::ofstream("actions.csv") << "1.6,1.6\n1.6,1.6\n1.6,1.6\n";
  const Words body = {"body.txt", "--actions", "actions.csv"};
  const nlohmann::json tried = Tried(body + Words{"--set", "world=worlds/Thrower-v0.json", "--set",
                                                  "sweep.task=[WingspanMazimizer-v0, Pusher-v0]"});
  ASSERT_EQ(tried.size(), 2);
  EXPECT_EQ(tried[1]["task"], "Pusher-v0");
  EXPECT_EQ(tried[0]["steps"], 3);
  EXPECT_EQ(tried[0]["ended"], false);
  // Two muscles that lengthen by at most 0.06 each.
  EXPECT_GT(tried[0]["fitness"], 0.01);
  EXPECT_LT(tried[0]["fitness"], 0.12);
  EXPECT_HAS(Deme(Words{"evaluate"} + body).errors, "without evolution.task");
  std::ofstream("body.txt") << "33\n11\n";
  EXPECT_HAS(Deme(Words{"evaluate"} + body).errors, "--actions needs a task");
  EXPECT_HAS(Deme({"evaluate", "body.txt"}).errors, "no brain");
}

TEST_F(Tasks, TheListSaysWhichWorldsAreAtHand) {
  const auto tasks = nlohmann::json::parse(Deme({"tasks", "--json", "--worlds", "worlds"}).out);
  EXPECT_EQ(tasks.size(), 32);
  EXPECT_EQ(
      std::ranges::count_if(tasks, [](const auto& task) { return task["available"] == true; }), 16);
}

}  // namespace
}  // namespace deme::testing
