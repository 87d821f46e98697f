#include "core/models/creatures/gym/sandbox.h"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "core/math/random.h"

namespace deme::gym {
namespace {

// A full grid of any material, with cuts that leave its top row and its columns whole.
Blueprint CutRobot(const char* name, Vector place, int side, bool is_cut, Random& random) {
  Blueprint robot{name, place, Grid::Filled(side, side, Material::kHorizontalMuscle)};
  for (int i = 0; i < side * side; ++i) {
    if (i > 0) robot.grid.cells[i] = static_cast<Material>(1 + random.Below(4));
    if (random.Chance(0.01)) robot.grid.cells[i] = Material::kFixed;
    robot.cuts.push_back(is_cut && i >= side && random.Chance(0.2) ? Blueprint::kCutRight : 0);
  }
  robot.is_robot = true;
  return robot;
}

// The states of two robots, of which one falls on the other, through moves and a return.
std::vector<State> SandboxCourse(Engine engine, int seed, std::set<StepResult>& results) {
  Random random({}, 7, seed);
  Sandbox sandbox(engine);
  // The largest has more outer cells than a task's body can.
  const int side = seed == 0 ? 32 : 2 + seed % 3;
  const bool is_cut = seed % 2 == 1;
  EXPECT_TRUE(sandbox.Add({"floor", {0, 0}, Grid::Filled(40, 1, Material::kFixed)}).ok());
  EXPECT_TRUE(sandbox.Add(CutRobot("lower", {2, 1}, side, is_cut, random)).ok());
  EXPECT_TRUE(sandbox.Add(CutRobot("upper", {2.5, side + 1.1}, 3, is_cut, random)).ok());
  const double reach = seed % 4 >= 2 ? 20 : 0.5;
  std::vector<State> states;
  for (int step = 0; step < (seed == 0 ? 4 : 30); ++step) {
    for (const Part& part : sandbox.mesh().parts) {
      std::vector<double> actions(part.actions.size());
      for (double& action : actions) action = 1.1 + reach * (2 * random.Uniform() - 1);
      EXPECT_EQ(sandbox.Drive(part.name, actions).ok(), part.is_robot);
    }
    results.insert(sandbox.Step());
    if (step % 10 == 2) {
      EXPECT_TRUE(sandbox.Move(step == 2 ? "upper" : "floor", {0.03, 0.01}).ok());
    }
    if (step == 20) {
      EXPECT_TRUE(sandbox.GoBack(sandbox.time() / 2, seed % 3 == 0).ok());
    }
    states.push_back(sandbox.state());
  }
  return states;
}

TEST(GymSandbox, TunedEqualsPlainWithCutsMovesAndCollapses) {
  std::set<StepResult> results;
  for (int seed = 0; seed < 16; ++seed) {
    const std::vector<State> plain = SandboxCourse(Engine::kPlain, seed, results);
    EXPECT_TRUE(SandboxCourse(Engine::kTuned, seed, results) == plain) << seed;
  }
  EXPECT_TRUE(results.contains(StepResult::kSound));
  EXPECT_TRUE(results.contains(StepResult::kCollapsed));
}

}  // namespace
}  // namespace deme::gym
