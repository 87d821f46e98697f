#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cfenv>
#include <cmath>
#include <set>

#include "core/models/creatures/gym/checks.h"
#include "tests/models/gym/golden.h"

namespace deme::gym {
namespace {

// Calls `test` with each of this machine's instruction sets as the best one.
template <typename Test>
void OnEveryTarget(Test test) {
  for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    SCOPED_TRACE(hwy::TargetName(targets & -targets));
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(GymEngine, GoldenHashesHoldOnEveryTarget) {
  for (const GoldenRun& run : GoldenRuns()) {
    SCOPED_TRACE(run.name);
    EXPECT_EQ(ComputeHash(run, Engine::kPlain), run.hash);
    OnEveryTarget([&] { EXPECT_EQ(ComputeHash(run, Engine::kTuned), run.hash); });
  }
  EXPECT_EQ(ComputeProof(Engine::kPlain), kProofHash);
  OnEveryTarget([] { EXPECT_EQ(ComputeProof(), kProofHash); });
}

TEST(GymEngine, IgnoresTheThreadsRoundingMode) {
  const auto hash_under = [](int rounding) {
    Random random({}, 4);
    const Grid body = RandomBody(5, 5, random);
    const Controller control = RandomWaves(body.muscles(), random);
    std::fesetround(rounding);
    const Scene scene(*FindTask("Catcher-v0"));
    Episode episode;
    episode.Reset(scene, body);
    CourseHash hash;
    HashSteps(episode, control, 20, hash);
    std::fesetround(FE_TONEAREST);
    return hash;
  };
  EXPECT_EQ(hash_under(FE_UPWARD), hash_under(FE_TONEAREST));
}

struct Sample {
  Scene scene;
  Grid body;
  Controller control;
};

// Objects of every material, in one piece or not, lie under the robot and fall on it.
Sample RandomSample(Random& random) {
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random.Below(most)); };
  const auto object = [&](const char* name, int x, int y, int width, int height, int codes) {
    Grid grid = Grid::Filled(width, height, Material::kEmpty);
    for (Material& cell : grid.cells) cell = static_cast<Material>(random.Below(codes));
    grid.cells.back() = static_cast<Material>(up_to(codes - 1));
    return Object{name, x, y, grid};
  };
  const int side = random.Chance(0.2) ? kMaxBodySide : 5;
  const int width = up_to(side);
  const Grid body = RandomBody(width, up_to(side), random);
  // Its robot starts at voxel (1, 4).
  const Task& task = *FindTask("Carrier-v1");
  World world{{object("ground", 0, up_to(2) - 1, up_to(12), 3, 6),
               object("package", up_to(3), 4 + body.height + up_to(2) - 1, 3, 2, 5),
               object("wall", 1 + width, 8 + side, 2, 2, 6)}};
  return {{task, world}, body, RandomWaves(body.muscles(), random)};
}

CourseHash HashOf(const Sample& sample, Episode& episode) {
  CourseHash hash;
  episode.Reset(sample.scene, sample.body);
  HashSteps(episode, sample.control, 60, hash);
  return hash;
}

TEST(GymEngine, TunedEqualsPlainInRandomWorldsAndAnyOrder) {
  Random random({}, 2);
  std::vector<std::pair<Sample, CourseHash>> samples;
  std::set<std::string> endings;
  Episode plain(Engine::kPlain);
  for (int i = 0; i < 40; ++i) {
    const Sample sample = RandomSample(random);
    ASSERT_TRUE(CheckBody(sample.scene, sample.body).ok());
    samples.emplace_back(sample, HashOf(sample, plain));
    endings.insert(plain.outcome().ending.name);
  }
  EXPECT_TRUE(endings.contains(Ending::kNo.name));
  OnEveryTarget([&] {
    std::ranges::reverse(samples);
    Episode tuned;
    for (const auto& [sample, hash] : samples) EXPECT_EQ(HashOf(sample, tuned), hash);
  });
}

TEST(GymEngine, TunedEqualsPlainUpToACollapse) {
  const Scene scene(*FindTask("Walker-v0"));
  // Its thin parts fold onto each other under some waves.
  const Grid body = Grid::FromDigits("04000|13334|40000|23310|33000");
  Random random({}, 3);
  Episode plain(Engine::kPlain);
  int collapses = 0;
  for (int i = 0; i < 20; ++i) {
    const Sample sample{scene, body, RandomWaves(body.muscles(), random)};
    const CourseHash hash = HashOf(sample, plain);
    if (plain.outcome().ending != Ending::kCollapsed) continue;
    ++collapses;
    OnEveryTarget([&] {
      Episode tuned;
      EXPECT_EQ(HashOf(sample, tuned), hash);
    });
  }
  EXPECT_GT(collapses, 0);
}

TEST(GymEngine, AFreeFallFollowsItsClosedForm) {
  const Scene scene(*FindTask("DownStepper-v0"), {});
  Episode episode;
  episode.Reset(scene, Grid::FromDigits("13|24"));
  for (int step = 0; step < 20; ++step) episode.Step(std::array{1.0, 1.0});
  // Under a gravity of 110 and a drag of 0.1, for 0.06 s.
  const double velocity = 1100 * std::expm1(-0.1 * 0.06);
  const double drop = 1100 * 0.06 + velocity / 0.1;
  for (size_t i = 0; i < episode.mesh().start.size(); ++i) {
    EXPECT_NEAR(episode.state().velocities[i].y, velocity, 1e-9);
    EXPECT_NEAR(episode.state().positions[i].y, episode.mesh().start[i].y - drop, 1e-9);
  }
}

TEST(GymEngine, AnActionThatIsNotANumberEndsTheEpisodeWithItsLastSoundState) {
  const Scene scene(*FindTask("Walker-v0"));
  const auto check = [&](Engine engine) {
    Episode episode(engine);
    episode.Reset(scene, Grid::FromDigits("31|14"));
    episode.Step(std::array{1.5, 0.7});
    const double before = episode.state().positions.back().x;
    EXPECT_EQ(episode.Step(std::array{1.0, std::nan("")}), -3);
    EXPECT_EQ(episode.outcome().ending, Ending::kDiverged);
    EXPECT_EQ(episode.state().positions.back().x, before);
  };
  check(Engine::kPlain);
  OnEveryTarget([&] { check(Engine::kTuned); });
}

}  // namespace
}  // namespace deme::gym
