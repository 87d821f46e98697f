#include "core/models/creatures/gym/scenery.h"

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "core/models/creatures/gym/proof.h"

namespace deme::gym {
namespace {

std::shared_ptr<Scenery> RecordedScenery(const Mesh& mesh, int steps) {
  auto scenery = std::make_shared<Scenery>(mesh, steps);
  while (scenery->recording() == nullptr) scenery->CountStep();
  return scenery;
}

Mesh MeshOfGround(std::string_view rows) {
  Mesh mesh;
  mesh.Add({"ground", 0, 1, Grid::FromDigits(rows)}, false);
  return mesh;
}

// A robot that is thrown to the right, and twitches at random.
class Throw {
 public:
  Throw(const Mesh& mesh, double speed, Random random) : random_(random), actions_(mesh.muscles) {
    State start{mesh.start, mesh.start, std::vector<Vector>(mesh.start.size())};
    for (int i = mesh.robot().points.begin; i < mesh.robot().points.end; ++i) {
      start.velocities[i].x = speed;
    }
    simulator_.Reset(mesh);
    simulator_.Restore(start);
  }

  const State& Step() {
    for (double& action : actions_) action = 0.6 + random_.Uniform();
    simulator_.Step(actions_);
    return simulator_.state();
  }

 private:
  Simulator simulator_;
  Random random_;
  std::vector<double> actions_;
};

// Patches of every material in fixed ground, and blocks that fall on them and on each other.
Mesh RandomScenery(Random& random) {
  const auto below = [&](int end) { return static_cast<int>(random.Below(end)); };
  Grid ground = Grid::Filled(20, 1 + below(3), Material::kFixed);
  const double loose = 0.1 + 0.5 * random.Uniform();
  for (Material& cell : ground.cells) {
    if (random.Chance(loose)) cell = static_cast<Material>(below(3));
  }
  Mesh mesh;
  mesh.Add({"ground", 0, 3 - ground.height, ground}, false);
  for (int x = 4 + below(6); x < 20; x += 2 + below(8)) {
    const auto material = std::array{Material::kRigid, Material::kSoft, Material::kFixed}[below(3)];
    mesh.Add({"block", x, 3 + below(2), Grid::Filled(1 + below(2), 1, material)},
             random.Chance(0.2));
  }
  return mesh;
}

TEST(GymScenery, ReplayingChangesNoBitInRandomWorlds) {
  Random random({}, 5);
  size_t islands = 0;
  constexpr int kWorlds = 60;
  for (int world = 0; world < kWorlds; ++world) {
    Mesh computed = RandomScenery(random);
    Mesh replayed = computed;
    // Some recordings end before the episode does.
    replayed.scenery = RecordedScenery(computed, 30 + static_cast<int>(random.Below(60)));
    islands += replayed.scenery->recording()->islands().size();
    const Object robot{"robot", 0, 3 + static_cast<int>(random.Below(4)), RandomBody(3, 2, random)};
    computed.AddRobot(robot);
    replayed.AddRobot(robot);
    const double speed = 20 * random.Uniform();
    Throw expected(computed, speed, random);
    Throw actual(replayed, speed, random);
    for (int step = 0; step < 60; ++step) {
      ASSERT_TRUE(actual.Step() == expected.Step()) << "world " << world << ", step " << step;
    }
  }
  EXPECT_GT(islands, 2 * kWorlds);
}

// A recording of stiffer ground shows which spans are replayed.
TEST(GymScenery, ASpanIsReplayedUnlessTheRobotComesNearIt) {
  Mesh mesh = MeshOfGround("522252225");
  Mesh stiffer = mesh;
  for (Spring& spring : stiffer.springs) spring.stiffness *= 1.1;
  const std::shared_ptr<Scenery> scenery = RecordedScenery(stiffer, 20);
  const Recording& recording = *scenery->recording();
  ASSERT_EQ(recording.islands().size(), 2);
  mesh.AddRobot({"robot", 2, 2, Grid::FromDigits("3")});
  Throw computed(mesh, 0, Random({}, 6));
  mesh.scenery = scenery;
  Throw replayed(mesh, 0, Random({}, 6));
  for (int step = 0; step < 20; ++step) {
    const State& truth = computed.Step();
    State expected = truth;
    recording.Replay(1, step, expected);
    ASSERT_FALSE(expected == truth);
    ASSERT_TRUE(replayed.Step() == expected);
  }
}

TEST(GymScenery, ABlockThatIsKnockedAwayLeavesNoDentWhereItWouldHaveLanded) {
  Mesh mesh = MeshOfGround("52225");
  mesh.Add({"block", 2, 6, Grid::FromDigits("1")}, false);
  const std::shared_ptr<Scenery> scenery = RecordedScenery(mesh, 50);
  mesh.AddRobot({"robot", 0, 6, Grid::FromDigits("3|3")});
  Throw computed(mesh, 15, Random({}, 8));
  mesh.scenery = scenery;
  Throw replayed(mesh, 15, Random({}, 8));
  for (int step = 0; step < 50; ++step) ASSERT_TRUE(replayed.Step() == computed.Step());
  const Part& block = mesh.parts[1];
  EXPECT_GT(BoxAround(block.points.of(computed.Step().positions)).low.x, 5 * kVoxel);
}

TEST(GymScenery, ASceneIsRecordedOnceAnEpisodesStepsHaveBeenTaken) {
  Task task = *FindTask("BridgeWalker-v0");
  task.steps = 20;
  const Scene scene(task, {{{"bridge", 0, 4, Grid::FromDigits("522222522252225")}}});
  Random random({}, 7);
  const Grid body = Grid::FromDigits("33|41");
  const Controller control = RandomWaves(body.muscles(), random);
  const auto play = [&](Engine engine) {
    Episode episode(engine);
    episode.Reset(scene, body);
    CourseHash hash;
    HashSteps(episode, control, task.steps, hash);
    return hash;
  };
  const CourseHash plain = play(Engine::kPlain);
  Scenery& scenery = *scene.BuildMesh(body, {}).scenery;
  EXPECT_EQ(play(Engine::kTuned), plain);
  // No one step makes all of it.
  scenery.CountStep();
  EXPECT_EQ(scenery.recording(), nullptr);
  EXPECT_EQ(play(Engine::kTuned), plain);
  ASSERT_NE(scenery.recording(), nullptr);
  EXPECT_EQ(scenery.recording()->islands().size(), 3);
  EXPECT_EQ(play(Engine::kTuned), plain);
}

TEST(GymScenery, ARecordingStopsAtItsLimitOfMemory) {
  const Mesh mesh = MeshOfGround("5" + std::string(20, '2'));
  Recording recording(mesh, 1'000'000);
  while (recording.Extend()) {
  }
  // Forty points move, and each has three vectors.
  EXPECT_EQ(recording.steps(), Recording::kMaxBytes / (40 * 3 * sizeof(Vector)));
}

}  // namespace
}  // namespace deme::gym
