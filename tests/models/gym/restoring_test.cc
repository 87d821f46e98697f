#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "tests/models/gym/golden.h"

namespace deme::gym {
namespace {

Mesh FloorWith(const std::vector<Object>& robots) {
  Mesh mesh;
  mesh.Add({"floor", 0, 0, Grid::Filled(40, 1, Material::kFixed)}, false);
  for (const Object& robot : robots) mesh.AddRobot(robot);
  return mesh;
}

std::vector<double> RandomActions(int muscles, Random& random) {
  std::vector<double> actions(muscles);
  for (double& action : actions) action = 0.6 + random.Uniform();
  return actions;
}

TEST(GymSimulator, RobotsThatNeverMeetMoveAsEachDoesAlone) {
  const Object left{"left", 2, 1, Grid::FromDigits("343|303")};
  const Object right{"right", 25, 2, Grid::FromDigits("24|31")};
  Simulator both;
  both.Reset(FloorWith({left, right}));
  std::array<Simulator, 2> alone;
  alone[0].Reset(FloorWith({left}));
  alone[1].Reset(FloorWith({right}));
  Random random({}, 1);
  for (int step = 0; step < 50; ++step) {
    const std::vector<double> actions = RandomActions(both.mesh().muscles, random);
    ASSERT_EQ(both.Step(actions), StepResult::kSound);
    for (const int i : {0, 1}) {
      const Part& part = both.mesh().parts[1 + i];
      alone[i].Step(part.actions.of(actions));
      ASSERT_TRUE(
          std::ranges::equal(part.points.of(both.state().positions),
                             alone[i].mesh().robot().points.of(alone[i].state().positions)));
    }
  }
}

TEST(GymSimulator, EitherEngineCarriesOnFromAnyPastStateOfRobotsThatCollide) {
  const Mesh mesh = FloorWith(
      {{"lower", 2, 1, Grid::FromDigits("3443|3003")}, {"upper", 3, 3, Grid::FromDigits("24|31")}});
  Simulator first;
  first.Reset(mesh);
  Random random({}, 2);
  std::vector<State> states = {first.state()};
  std::vector<std::vector<double>> actions;
  for (int step = 0; step < 60; ++step) {
    first.Step(actions.emplace_back(RandomActions(mesh.muscles, random)));
    states.push_back(first.state());
  }
  for (const Engine engine : {Engine::kTuned, Engine::kPlain}) {
    Simulator second(engine);
    second.Reset(mesh);
    for (int step = 59; step >= 0; --step) {
      second.Restore(states[step]);
      second.Step(actions[step]);
      ASSERT_EQ(second.state(), states[step + 1]) << step;
    }
  }
}

TEST(GymEpisodes, CarryOnElsewhereWithTheSameBits) {
  Random random({}, 3);
  Episode whole;
  Episode resumed;
  for (Task task : Tasks()) {
    SCOPED_TRACE(task.name);
    task.steps = 40;
    task.measures = {{"peak", "highest(robot.y)"}, {"work", "mean(delta(effort))"}};
    const Scene scene = SceneWithoutFiles(task);
    const Grid body = RandomBody(3, 3, random);
    Start start{.trial = 5, .nudge = 1e-4};
    if (task.chance == Chance::kGoals) start.draws = {34, 35, 20};
    const Controller control = RandomWaves(body.muscles(), random);
    whole.Reset(scene, body, start);
    CourseHash expected;
    HashSteps(whole, control, static_cast<int>(random.Below(45)), expected);
    ASSERT_TRUE(resumed.Restore(scene, body, start, whole.Save()));
    CourseHash found = expected;
    HashSteps(whole, control, 40, expected);
    HashSteps(resumed, control, 40, found);
    EXPECT_EQ(found, expected);
    EXPECT_EQ(resumed.outcome(), whole.outcome());
    EXPECT_EQ(resumed.measures(), whole.measures());
  }
}

TEST(GymEpisodes, RefuseWhatWasSavedOfAnother) {
  const Scene scene(*FindTask("Walker-v0"));
  const Grid body = Grid::FromDigits("33");
  Episode episode;
  episode.Reset(scene, body);
  episode.Step(std::array{1.5, 0.7});
  const std::string saved = episode.Save();
  EXPECT_FALSE(episode.Restore(scene, Grid::FromDigits("34"), {}, saved));
  EXPECT_FALSE(episode.Restore(scene, body, {.nudge = 1e-6}, saved));
  EXPECT_FALSE(episode.Restore(scene, body, {}, saved + "x"));
  for (size_t size = 0; size < saved.size(); size += 7) {
    EXPECT_FALSE(episode.Restore(scene, body, {}, saved.substr(0, size))) << size;
  }
  EXPECT_EQ(episode.outcome().steps, 0);
  EXPECT_TRUE(episode.Restore(scene, body, {}, saved));
}

}  // namespace
}  // namespace deme::gym
