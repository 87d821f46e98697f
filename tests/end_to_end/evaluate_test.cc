// `deme evaluate`, and a champion's way back into a search.
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>

#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

class Evaluate : public ClusterTest {
 protected:
  // A champion of the second condition, which has low gravity.
  void SetUp() override {
    ClusterTest::SetUp();
    std::ofstream("moon.yaml") << "evolution: {population: 16, generations: 3, width: 4}\n"
                                  "sweep: {evolution.physics.gravity: [9.8, 2]}\n";
    folder_ = RunAlone("moon.yaml");
    champion_ = folder_ + "/champions/c1-r0-best.json";
    fitness_ = JsonField(ReadFile(champion_), "fitness");
  }

  std::string Tried(const Words& arguments, const std::string& key = "fitness") {
    const Outcome outcome = Deme(Words{"evaluate", "--json"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return JsonField(outcome.out, key);
  }

  std::string folder_;
  std::string champion_;
  std::string fitness_;
};

TEST_F(Evaluate, GivesAChampionsScoresUnderItsOwnSettings) {
  for (const Words& flags : {Words{"--experiment", folder_, "--condition", "1"},
                             Words{"--experiment", "moon.yaml", "--condition", "1"},
                             Words{"--set", "evolution.physics.gravity=2"}}) {
    EXPECT_EQ(Tried(Words{champion_} + flags), fitness_);
    EXPECT_HAS(ReadFile(folder_ + "/runs.csv"), Tried(Words{champion_} + flags, "fine_fitness"));
  }
  EXPECT_EQ(Tried({champion_}), fitness_);
  nlohmann::json homeless = nlohmann::json::parse(ReadFile(champion_));
  ASSERT_EQ(homeless.erase("physics"), 1);
  std::ofstream("homeless.json") << homeless;
  EXPECT_NE(Tried({"homeless.json"}), fitness_);
  EXPECT_HAS(Deme({"evaluate", "homeless.json"}).errors, "--experiment");
}

TEST_F(Evaluate, NeitherItNorASearchTrustsAStatedScore) {
  std::ofstream("boast.json") << std::regex_replace(
      ReadFile(champion_), std::regex(R"("fitness": [-.e0-9]+)"), R"("fitness": 999)");
  ASSERT_EQ(JsonField(ReadFile("boast.json"), "fitness"), "999");
  EXPECT_EQ(Tried({"boast.json", "--set", "evolution.physics.gravity=2"}), fitness_);

  std::ofstream("again.yaml") << "evolution: {start_from: boast.json, population: 1, elites: 0,\n"
                                 "            generations: 0, physics: {gravity: 2}}\n";
  const std::string best = ReadFile(RunAlone("again.yaml") + "/champions/c0-r0-best.json");
  EXPECT_EQ(JsonField(best, "fitness"), fitness_);
}

TEST_F(Evaluate, NamesTheCauseAndTimeOfAnInvalidTrial) {
  const Words crushed = {champion_, "--set", "evolution.physics.gravity=1000"};
  EXPECT_EQ(Tried(crushed, "valid"), "false");
  EXPECT_EQ(Tried(crushed, "cause"), "inverted");
  EXPECT_NEAR(std::stod(Tried(crushed, "time")), 0.1, 0.09);
}

TEST_F(Evaluate, GivesAResultForEachConditionAndTerrain) {
  const auto tried = [&](const std::string& assignment) {
    return nlohmann::json::parse(Deme({"evaluate", champion_, "--json", "--set", assignment}).out);
  };
  const nlohmann::json swept = tried("sweep.evolution.physics.gravity=[9.8, 2]");
  ASSERT_EQ(swept.size(), 2);
  EXPECT_EQ(swept[1]["label"], "gravity=2");
  EXPECT_EQ(swept[1]["fitness"].dump(), fitness_);

  const nlohmann::json terrains = tried("evolution.terrain=[slope, flat]")["terrains"];
  ASSERT_EQ(terrains.size(), 2);
  EXPECT_EQ(terrains[0]["fitness"], tried("evolution.terrain=slope")["fitness"]);
  EXPECT_EQ(terrains[1]["fitness"], swept[1]["fitness"]);
}

TEST_F(Evaluate, RefusesSettingsThatDoNotFit) {
  for (const auto& [flags, advice] :
       {std::pair{Words{"--condition", "1"}, "--experiment"},
        std::pair{Words{"--experiment", kEcosystem}, "ecosystem"},
        std::pair{Words{"--set", "evolution.width=5"}, "evolution.width to be 4"}}) {
    const Outcome outcome = Deme(Words{"evaluate", champion_} + flags);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_HAS(outcome.errors, advice);
  }
}

}  // namespace
}  // namespace deme::testing
