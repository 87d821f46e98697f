#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

const std::string kRules =
    "{steps: 40, reward: -effort, endings: [{name: far, when: robot.x > 2}]}";
const std::string kFromFile = "evolution: {task: Walker-v0, rules: r.yaml}";

TEST(RulesFile, IsReadAsIfItStoodInTheExperiment) {
  const std::string plain = Canonical("evolution: {task: Walker-v0, rules: " + kRules + "}");
  for (const std::string& file :
       {"# For the task Walker-v0\n" + kRules, "rules: " + kRules,
        "evolution:\n  task: Carrier-v0\n  rules: " + kRules + "\n# The world is built in.\n",
        "{name: Walker-v0, built_in: true, observation: [], rules: " + kRules + "}"}) {
    EXPECT_EQ(Canonical(kFromFile, {{"r.yaml", file}}), plain) << file;
  }
  EXPECT_EQ(Canonical("evolution: {task: Walker-v0, rules: {file: r.yaml}}", {{"r.yaml", kRules}}),
            plain);
}

TEST(RulesFile, CanBeSweptAndChanged) {
  const Files files = {{"r.yaml", kRules}, {"s.yaml", "steps: 7"}};
  EXPECT_EQ(Read(kFromFile, files, {"rules.steps=9"}).Settings(0)->evolution().rules().steps(), 9);
  const Design swept = Read("evolution: {task: Walker-v0}\nsweep.rules: [r.yaml, s.yaml]", files);
  EXPECT_EQ(swept.Settings(0)->evolution().rules().reward(), "-effort");
  EXPECT_EQ(swept.Settings(1)->evolution().rules().steps(), 7);
}

TEST(RulesFile, ItsFaultsNameIt) {
  for (const auto& [file, message] : std::vector<std::pair<std::string, std::string>>{
           {"steps: 4\nrewrd: 1", "r.yaml:2: "},
           {"steps: 4\nreward: robot.z", "r.yaml:2: evolution.rules.reward"},
           {"evolution:\n  world: w.json\n  rules: {}", "r.yaml:2: world: has no effect in a file"},
           {"evolution: {task: Walker-v0}", "r.yaml:1: evolution: has no `rules`"},
           {"", "e.yaml:1: evolution.rules: `r.yaml` is empty"}}) {
    EXPECT_THAT(Refusal(kFromFile, {{"r.yaml", file}}), StartsWith(message));
  }
  EXPECT_THAT(Refusal(kFromFile), HasSubstr("r.yaml is not there"));
}

}  // namespace
}  // namespace deme::testing
