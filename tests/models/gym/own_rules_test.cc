#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <functional>

#include "core/base/status.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/gym/proof.h"

namespace deme::gym {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Task Changed(const char* name, const std::function<void(Task&)>& change) {
  Task task = *FindTask(name);
  change(task);
  return task;
}

Outcome RunToEnd(Episode& episode, const Scene& scene, std::array<double, 2> actions) {
  episode.Reset(scene, Grid::FromDigits("13|24"));
  while (!episode.outcome().over()) episode.Step(actions);
  return episode.outcome();
}

TEST(OwnRules, ReadAFreeFallAsItsClosedFormHasIt) {
  const Task task = Changed("Walker-v0", [](Task& own) {
    own.steps = 20;
    own.start_x = 3;
    own.start_y = 30;
    own.reward = "delta(robot.y)";
    own.senses = ReadSenses("max(step, 1), big_box.offset, \"Big Box\".velocity");
    own.measures = {{"a", "last(robot.x)"},
                    {"b", "lowest(robot.vy)"},
                    {"c", "mean(big_box.width) + 10 * big_box.height + 100 * big_box.area"},
                    {"d", "cos(robot.orientation) + robot.vx"}};
  });
  const World world{{{"Big Box", 10, 40, Grid::FromDigits("111|111")}}};
  ASSERT_EQ(MessageOf(CheckRules(task, world)), "");
  const Scene scene(task, world);
  Episode episode;
  const Outcome outcome = RunToEnd(episode, scene, {1, 1});

  // Under a gravity of 110 and a drag of 0.1, for 0.06 s.
  const double velocity = 1100 * std::expm1(-0.1 * 0.06);
  const auto near = [](double value) { return DoubleNear(value, 1e-8); };
  EXPECT_EQ(outcome.ending, Ending::kStepLimit);
  EXPECT_THAT(outcome.score, near(-1100 * 0.06 - velocity / 0.1));
  EXPECT_THAT(episode.measures(),
              ElementsAre(near(0.4), near(velocity), near(8.3), DoubleNear(1, 1e-4)));
  std::vector<double> observation(episode.observation_size());
  episode.Observe(observation);
  EXPECT_THAT(observation, ElementsAre(20, near(0.75), near(1), near(0), near(velocity)));
}

TEST(OwnRules, PayForClampedEffortAndEveryEndingThatApplies) {
  const Scene scene(Changed("Walker-v0", [](Task& own) {
    own.constants = {{"cost", 2}};
    own.reward = "-cost * effort";
    own.endings = {
        {"first", "step >= 3", "10 * step"}, {"never", "0", "1 / 0"}, {"second", "step == 3"}};
    own.measures = {{"work", "total(effort)"}};
  }));
  Episode episode;
  const Outcome outcome = RunToEnd(episode, scene, {5, 0.8});
  EXPECT_NEAR(outcome.score, 30 - 2 * 3 * (0.6 + 0.2) / 2, 1e-12);
  EXPECT_EQ(outcome.ending.name, "second");
  EXPECT_TRUE(outcome.ended());
  EXPECT_THAT(episode.measures(), ElementsAre(DoubleNear(1.2, 1e-12)));
  EXPECT_EQ(episode.fault(), "");
}

TEST(OwnRules, EndAnEpisodeWhereANumberIsLacking) {
  using Change = std::function<void(Task&)>;
  for (const auto& [change, fault] : std::vector<std::pair<Change, std::string>>{
           {[](Task& own) { own.reward = "1 / (step - 4)"; }, "rules.reward: column 3"},
           {[](Task& own) { own.endings = {{"end", "1 / (step - 4) > 9"}}; },
            "rules.endings.0.when: column 3"},
           {[](Task& own) { own.endings = {{"end", "step == 4", "0/0"}}; },
            "rules.endings.0.bonus: column 2"},
           {[](Task& own) { own.senses = ReadSenses("1 / (step - 4)"); },
            "rules.senses.0: column 3"},
       }) {
    const Scene scene(Changed("Walker-v0", change));
    Episode episode;
    const Outcome outcome = RunToEnd(episode, scene, {1, 1});
    EXPECT_EQ(outcome.ending, Ending::kNoNumber);
    EXPECT_TRUE(std::isfinite(outcome.score));
    EXPECT_EQ(episode.fault(), fault + ": division by zero at step 4");
  }
}

TEST(OwnRules, JudgeAMeasureOnlyAtTheEnd) {
  const auto fault_of = [](const char* formula) {
    const Scene scene(Changed("Walker-v0", [&](Task& own) {
      own.steps = 6;
      own.measures = {{"m", formula}};
    }));
    Episode episode;
    EXPECT_EQ(RunToEnd(episode, scene, {1, 1}).steps, 6);
    return episode.fault();
  };
  EXPECT_EQ(fault_of("1 / (step - 4)"), "");
  EXPECT_EQ(fault_of("mean(1 / (step - 4))"),
            "rules.measures.m: column 8: division by zero at step 4");
}

TEST(OwnRules, CanGoOnPastTheLastGoal) {
  const Scene scene(Changed("BidirectionalWalker-v0", [](Task& own) {
    own.steps = 5;
    own.endings.clear();
    own.measures = {{"left", "goals_left"}, {"x", "goal.x"}};
  }));
  Episode episode;
  episode.Reset(scene, Grid::FromDigits("33"), {.draws = {34, 35}});
  while (!episode.outcome().over()) episode.Step(std::array{1.0, 1.0});
  EXPECT_THAT(episode.measures(), ElementsAre(0, 3.5));
}

TEST(OwnRules, AreRefusedWithTheKeyAndCause) {
  using Change = std::function<void(Task&)>;
  for (const auto& [change, error] : std::vector<std::pair<Change, std::string>>{
           {[](Task& own) { own.reward = "1 + box.x"; },
            "rules.reward: column 5: the world has no object `box`; it has `ground`, `robot`"},
           {[](Task& own) { own.reward = "robot.z"; },
            "column 1: an object has no `z`; it has `x`"},
           {[](Task& own) { own.reward = "goals_left"; }, "column 1: unknown name `goals_left`"},
           {[](Task& own) { own.constants = {{"step", 1}}; },
            "rules.constants.step: formulas already"},
           {[](Task& own) { own.measures = {{"2nd", "1"}}; }, "rules.measures.2nd: a name has"},
           {[](Task& own) { own.endings = {{"diverged", "1"}}; },
            "rules.endings.0.name: every task"},
           {[](Task& own) { own.senses = ReadSenses("shape, flor"); },
            "rules.senses.1: column 1: unknown"},
           {[](Task& own) { own.senses = ReadSenses("shape, Shape"); }, "`shape` is listed twice"},
           {[](Task& own) { own.senses = ReadSenses("goal"); }, "has no list of goals"},
           {[](Task& own) { own.senses = ReadSenses("box.offset"); },
            "rules.senses.0: the world has no"},
       }) {
    const Task task = Changed("Walker-v0", change);
    EXPECT_TRUE(CheckWorld(task, task.built_in_world()).ok());
    EXPECT_THAT(MessageOf(CheckRules(task, task.built_in_world())), HasSubstr(error));
  }
}

TEST(OwnRules, CannotStartWhereADrawMayPutAnObject) {
  const Scene scene(Changed("Catcher-v0", [](Task& own) { own.start_y = 30; }));
  EXPECT_THAT(MessageOf(CheckBody(scene, Grid::FromDigits("3"))), HasSubstr("\"lower peg\""));
}

}  // namespace
}  // namespace deme::gym
