#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/models/voxel/rig.h"

namespace deme::voxel {
namespace {

const TrialSettings kWeightless = {.physics = {.gravity = 0}};

TEST(Body, SaysWhichRuleIsBroken) {
  const auto breaks = [](const std::vector<std::string_view>& rows, std::string_view rule) {
    return BrokenRule(DrawnBody(rows)).find(rule) != std::string_view::npos;
  };
  EXPECT_TRUE(IsValid(DrawnBody({"12", "24"})));
  EXPECT_TRUE(IsValid(DrawnBody({"311", "101", "111"})));
  EXPECT_TRUE(breaks({"13", "10"}, "fewer than 4"));
  EXPECT_TRUE(breaks({"12", "21"}, "no muscle"));
  EXPECT_TRUE(breaks({"3300", "0033"}, "not all joined"));
  EXPECT_TRUE(breaks({"0000000033", "3300000000"}, "not all joined"));
  EXPECT_TRUE(breaks({"35", "33"}, "material code"));
  EXPECT_TRUE(breaks({"3333"}, "2 to 10"));
  EXPECT_FALSE(IsValid({.width = 11, .height = 11}));
}

// Of the connected subsets of a 3 by 3 grid, 36, 49, 48, 32, 9 and 1 have 4 to 9 cells.
TEST(Body, HasTheKnownNumberOfShapes) {
  int valid = 0;
  for (int shape = 0; shape < 512; ++shape) {
    Body body = {3, 3};
    for (int cell = 0; cell < 9; ++cell) body.cells[cell] = Material(3 * (shape >> cell & 1));
    valid += IsValid(body);
  }
  EXPECT_EQ(valid, 175);
}

TEST(Brain, TanhIsCloseAndBounded) {
  for (int i = -8000; i <= 8000; ++i) {
    const float x = static_cast<float>(i) / 1000;
    ASSERT_NEAR(Tanh(x), std::tanh(x), 1e-4) << x;
    ASSERT_LE(std::abs(Tanh(x)), 1) << x;
  }
}

TEST(Brain, TakesWeightsInTheStatedOrder) {
  EXPECT_EQ(TrialSettings().brain().weights(), 297);
  const std::vector<float> weights = {0.1, 0.2, 0.3, -0.4, 0.5, -0.6, 0.7, 0.8, 0.9};
  const double first = std::tanh(0.1 * 2 + 0.2 * -3 + 0.3);
  const double second = std::tanh(-0.4 * 2 + 0.5 * -3 - 0.6);
  EXPECT_NEAR(Think({2, 2, 1}, weights, std::vector<float>{2, -3})[0],
              std::tanh(0.7 * first + 0.8 * second + 0.9), 1e-5);
}

TEST(Physics, FallsFreely) {
  Rig rig(DrawnBody({"123", "431"}), {});
  rig.Shift({0, 20});
  rig.Run(1);
  EXPECT_NEAR(rig.velocity().y, -9.8, 1e-3);
  // Semi-implicit Euler is half a step ahead.
  EXPECT_NEAR(rig.centre().y, 21 - 9.8 / 2 * (1 + 1.0 / 240), 1e-3);
  EXPECT_NEAR(rig.centre().x, 1.5, 1e-4);
}

// A cell that is made wider and as much lower leaves its diagonals at rest, so each edge swings as
// a lone spring between two masses. Gives the width's excess at each step.
std::vector<double> Swing(const char* material, const Physics& physics, int steps) {
  Rig rig(DrawnBody({material}), {.physics = physics});
  rig.Shift({0, 1});
  for (const int corner : rig.body.corners()) {
    rig.at(corner) += Point{corner % 2 == 0 ? -0.005F : 0.005F, corner < 2 ? -0.005F : 0.005F};
  }
  std::vector<double> excess;
  for (; steps > 0; --steps, rig.body.Step()) excess.push_back(rig.at(1).x - rig.at(0).x - 1);
  return excess;
}

TEST(Physics, SpringsHaveTheirPeriods) {
  for (const auto& [material, stiffness] : {std::pair{"1", 3000}, {"2", 600}, {"3", 1500}}) {
    const std::vector<double> excess =
        Swing(material, {.gravity = 0, .mass = 2, .damping = 0}, 960);
    std::vector<double> falls;
    for (int i = 1; i < std::ssize(excess); ++i) {
      if (excess[i - 1] > 0 && excess[i] <= 0) {
        falls.push_back((i + excess[i] / (excess[i - 1] - excess[i])) / 240);
      }
    }
    const double period = (falls.back() - falls.front()) / static_cast<double>(falls.size() - 1);
    EXPECT_NEAR(period / (2 * std::numbers::pi * std::sqrt(1.0 / stiffness)), 1, 0.003);
  }
}

TEST(Physics, DampingFollowsTheClosedForm) {
  const std::vector<double> excess = Swing("2", {.gravity = 0, .physics_rate = 3840}, 1280);
  const double frequency = std::sqrt(2 * 600 - 8 * 8);
  for (int step = 0; step < std::ssize(excess); step += 40) {
    const double t = step / 3840.0;
    const double wave = std::cos(frequency * t) + 8 / frequency * std::sin(frequency * t);
    EXPECT_NEAR(excess[step], 0.01 * std::exp(-8 * t) * wave, 1e-4) << t;
  }
}

double AngularMomentum(const Rig& rig) {
  double sum = 0;
  for (const int corner : rig.body.corners()) {
    const Mass& mass = rig.body.masses()[corner];
    sum += Cross(mass.position - rig.centre(), mass.velocity * rig.rate() - rig.velocity());
  }
  return sum;
}

TEST(Physics, MusclesCannotChangeMomentumInFlight) {
  Random random({1, 0}, 0);
  for (const Genome& genome : RandomGenomes({}, 5, 2)) {
    Rig rig(genome.body, kWeightless);
    rig.Shift({0, 8});
    rig.Throw({2, 1}, 1);
    const double before = AngularMomentum(rig);
    for (int step = 0; step < 60; ++step) {
      std::vector<float> commands(25);
      for (float& command : commands) command = static_cast<float>(2 * random.Uniform() - 1);
      rig.body.Actuate(commands);
      rig.Run(1.0 / 30);
    }
    EXPECT_NEAR(rig.velocity().x, 2, 1e-4);
    EXPECT_NEAR(rig.velocity().y, 1, 1e-4);
    EXPECT_NEAR(AngularMomentum(rig) / before, 1, 1e-3);
  }
}

TEST(Physics, SlidesAsFarAsFrictionAllows) {
  const Terrain level_ground = {.kind = Terrain::Kind::kSlope, .gradient = 0};
  for (const Terrain& terrain : {Terrain{}, level_ground}) {
    for (const auto& [friction, speed] : {std::pair{0.8, 10.0F}, {0.3, -6.0F}}) {
      Rig rig(DrawnBody({"11111"}), {.terrains = {terrain}, .physics = {.friction = friction}});
      rig.Run(1);
      const float start = rig.centre().x;
      rig.Throw({speed, 0});
      rig.Run(4);
      const double expected = speed * std::abs(speed) / (2 * friction * 9.8);
      EXPECT_NEAR((rig.centre().x - start) / expected, 1, 0.01);
    }
  }
}

TEST(Physics, PassiveBodyComesToRestAndStays) {
  Rig rig(DrawnBody({"12341", "43212", "21034", "32021"}), {});
  rig.Shift({0, 1});
  rig.Throw({1, 0});
  rig.Run(60);
  const Point rest = rig.centre();
  rig.Run(60);
  EXPECT_LT(Length(rig.centre() - rest), 1e-4);
  EXPECT_LT(Length(rig.velocity()), 1e-3);
  EXPECT_EQ(rig.body.Check(), Invalid::kNo);
  EXPECT_FLOAT_EQ(rig.body.Observe().contact, 6.0F / 30);
}

// The lengths of the given edges, once a weightless body has come to rest under the commands.
void ExpectLengths(const std::vector<std::string_view>& rows, const std::vector<float>& commands,
                   const std::vector<std::tuple<int, int, double>>& edges) {
  Rig rig(DrawnBody(rows), kWeightless);
  rig.Shift({0, 5});
  rig.body.Actuate(commands);
  rig.Run(5);
  for (const auto& [from, to, length] : edges) {
    EXPECT_NEAR(Length(rig.at(to) - rig.at(from)), length, 0.015) << from << " to " << to;
  }
}

TEST(Physics, MusclesDriveTheirEdges) {
  ExpectLengths({"3"}, {-1}, {{0, 1, 0.7}, {2, 3, 0.7}, {0, 2, 1}, {0, 3, std::hypot(0.7, 1)}});
  ExpectLengths({"4"}, {0.5}, {{0, 1, 1}, {0, 2, 1.15}, {1, 3, 1.15}});
  // Two muscles share an edge; a passive cell's command counts for nothing.
  ExpectLengths({"3", "3"}, {1, 0}, {{0, 1, 1.3}, {2, 3, 1.15}, {4, 5, 1}});
  ExpectLengths({"41"}, {-1, 1}, {{0, 3, 0.7}, {1, 4, 0.7}, {2, 5, 1}});
}

TEST(Checks, OneCornerThatTurnsTheWrongWayInvertsACell) {
  for (int corner = 0; corner < 4; ++corner) {
    for (const auto& [share, verdict] :
         {std::pair{0.49F, Invalid::kNo}, {0.51F, Invalid::kInverted}}) {
      Rig rig(DrawnBody({"3"}), {});
      rig.at(corner) += (rig.at(3 - corner) - rig.at(corner)) * share;
      EXPECT_EQ(rig.body.Check(), verdict);
    }
  }
}

TEST(Checks, PenetrationIsDepthToTheNearestEdge) {
  const auto verdict = [](Point tip) {
    Rig rig(DrawnBody({"303", "333"}), {});
    rig.at(1) = tip;
    return rig.body.Check();
  };
  EXPECT_EQ(verdict({2.05, 1.5}), Invalid::kNo);
  EXPECT_EQ(verdict({2.07, 1.5}), Invalid::kPenetrated);
  EXPECT_EQ(verdict({2.5, 1.95}), Invalid::kNo);
  EXPECT_EQ(verdict({2.5, 1.93}), Invalid::kPenetrated);
}

// Expects a trial to end for the given cause between two times, in the kernel and in a replay.
void ExpectInvalid(const TrialSettings& any_grid, const Genome& genome, Invalid cause,
                   float earliest, float latest) {
  const TrialSettings settings = Fitted(any_grid, genome.body);
  const Outcome outcome = EvaluateUnder(settings, genome);
  EXPECT_EQ(CauseName(outcome.invalid), CauseName(cause));
  EXPECT_EQ(outcome.fitness, -100);
  EXPECT_GT(outcome.invalid_time, earliest);
  EXPECT_LT(outcome.invalid_time, latest);
  const Replay replay = ReplayOf(settings, genome);
  EXPECT_EQ(replay.outcome, outcome);
  EXPECT_NEAR(replay.frames.back().time,
              outcome.invalid_time - (cause == Invalid::kDiverged ? 1.0 / 30 : 0), 1e-5);
}

TEST(Checks, PincersPenetrateEachOther) {
  const Body pincers = DrawnBody({"00011", "11011", "44044", "44044", "11111"});
  ExpectInvalid({},
                Posing(pincers,
                       ".........."
                       "+-.-+"
                       "+-.-+"),
                Invalid::kPenetrated, 1, 1.5);
  EXPECT_TRUE(EvaluateUnder({}, Posing(pincers, "")).valid());
}

TEST(Checks, SoftCellInvertsUnderALoadWhileSettling) {
  const Genome genome = Posing(DrawnBody({"11311", "11111", "11111", "11111", "00200"}), "");
  ExpectInvalid({.physics = {.gravity = 40}}, genome, Invalid::kInverted, 0, 1);
}

TEST(Checks, UnstableStepDiverges) {
  const Genome genome = Posing(DrawnBody({"13", "11"}), "");
  for (const double stiffness : {1e6, 1e30}) {
    ExpectInvalid({.physics = {.rigid_stiffness = stiffness}}, genome, Invalid::kDiverged, 0, 0.1);
  }
}

TEST(Objectives, JumpIsTheGreatestRiseOfTheCentre) {
  const Genome genome = Posing(DrawnBody({"44", "44"}), "++++");
  const Replay replay = ReplayOf(Fitted({.objective = Objective::kJump}, genome.body), genome);
  float top = 0;
  for (size_t i = 30; i < replay.frames.size(); ++i) top = std::max(top, replay.frames[i].centre.y);
  EXPECT_EQ(replay.outcome.fitness, top - replay.frames[30].centre.y);
  // It leaves the ground: stretching alone gives 0.3.
  EXPECT_GT(replay.outcome.fitness, 1);
}

// The only work is the energy that the first command puts into the springs of a body at rest.
TEST(Objectives, EfficiencyDividesDistanceByWork) {
  const Genome genome = Posing(DrawnBody({"44", "44"}), "++++");
  const double work =
      6 * 1500 * 0.09 / 2 + 8 * 750 * std::pow(std::hypot(1, 1.3) - std::sqrt(2), 2) / 2;
  for (const int rate : {240, 960}) {
    const Replay replay =
        ReplayOf(Fitted({.objective = Objective::kEfficiency,
                         .terrains = {{.kind = Terrain::Kind::kHurdles, .run_up = 0, .height = 10}},
                         .physics = {.gravity = 0, .physics_rate = rate}},
                        genome.body),
                 genome);
    ASSERT_GT(std::abs(replay.frames.back().distance), 0.01);
    EXPECT_NEAR(replay.frames.back().distance / replay.outcome.fitness, 1 + work / 1000, 1e-3);
  }
}

TEST(Objectives, DescriptorsOfABlockAtRest) {
  const Genome genome = Posing(DrawnBody({"111", "131", "000"}), "");
  const Outcome outcome = EvaluateUnder(Fitted({}, genome.body), genome);
  EXPECT_NEAR(outcome.fitness, 0, 1e-3);
  EXPECT_FLOAT_EQ(outcome.mean_contact, 4.0F / 12);
  EXPECT_NEAR(outcome.mean_height, 1, 0.01);
}

TEST(Settings, NameTheKeyAtFault) {
  const auto key = [](const TrialSettings& settings) {
    const std::string fault = SettingsFault(settings);
    return fault.substr(0, fault.find(": "));
  };
  EXPECT_EQ(key({}), "");
  EXPECT_EQ(key({.physics = {.physics_rate = 250}}), "physics.physics_rate");
  EXPECT_EQ(key({.physics = {.damping = 100}}), "physics.physics_rate");
  EXPECT_EQ(key({.trial_time = 0.01}), "trial_time");
  EXPECT_EQ(key({.trial_time = 600, .physics = {.physics_rate = 90'000}}), "trial_time");
  EXPECT_EQ(key({.terrains = {{.kind = Terrain::Kind::kBumps, .height = 1.1}}}), "terrain.height");
  EXPECT_EQ(key({.terrains = {DrawnWorld({"..", ".."})}}), "terrain.file");
  EXPECT_EQ(key({.terrains = {{.world = CellWorld{2, 2, {1}}}}}), "terrain.file");
  EXPECT_EQ(key({.terrains = {{.world = CellWorld{1 << 30, 4, {}}}}}), "terrain.file");
  Terrain cavern = Cavern();
  EXPECT_EQ(key({.terrains = {cavern}}), "");
  cavern.world->start = {6, 2};
  EXPECT_EQ(key({.terrains = {cavern}}), "terrain.file");
}

// The least rate that is accepted is stable for the stiffest body, and one a tenth lower is not.
TEST(Settings, StabilityLimitIsTight) {
  Body block = {10, 10};
  block.cells.fill(Material::kRigid);
  const auto settings = [](int rate) {
    return TrialSettings{.physics = {.physics_rate = rate, .control_rate = 1}};
  };
  int least = 1;
  while (!SettingsFault(settings(least)).empty()) ++least;
  for (const int rate : {least, least * 9 / 10}) {
    Rig rig(block, settings(rate));
    rig.Run(5);
    EXPECT_EQ(rig.body.Check() == Invalid::kNo, rate == least) << rate;
  }
}

}  // namespace
}  // namespace deme::voxel
