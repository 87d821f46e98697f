#include <gtest/gtest.h>

#include <cmath>

#include "tests/models/voxel/rig.h"

namespace deme::voxel {
namespace {

using enum Terrain::Kind;

// The terrains as the manual describes them, for bodies 3 wide.
bool IsSolid(const Terrain& terrain, double x, double y) {
  if (terrain.world) {
    const CellWorld& world = *terrain.world;
    return x >= 0 && x < world.width && y >= 0 && y < world.height &&
           world.solid[static_cast<int>(y) * world.width + static_cast<int>(x)] != 0;
  }
  x -= 3 + terrain.run_up;
  if (x < 0) return y < 0;
  if (terrain.kind == kSlope) return y < terrain.gradient * x;
  const double stairs = terrain.height * (std::floor(x / terrain.spacing) + 1);
  if (terrain.kind == kStairsUp) return y < stairs;
  if (terrain.kind == kStairsDown) return y < -stairs;
  const double share = std::fmod(x, terrain.width + terrain.spacing) / terrain.width;
  if (share >= 1) return y < 0;
  if (terrain.kind == kBumps) return y < terrain.height * (1 - std::abs(2 * share - 1));
  return terrain.kind == kHurdles && y < terrain.height;
}

bool IsSunk(const Terrain& terrain, Point p, double depth) {
  return IsSolid(terrain, p.x, p.y + depth) && IsSolid(terrain, p.x, p.y - depth) &&
         IsSolid(terrain, p.x + depth, p.y) && IsSolid(terrain, p.x - depth, p.y) &&
         IsSolid(terrain, p.x, p.y);
}

bool CutsGround(const Terrain& terrain, Point from, Point to, int samples, double depth) {
  for (int i = 0; i < samples; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) / static_cast<float>(samples);
    if (IsSunk(terrain, from + (to - from) * share, depth)) return true;
  }
  return false;
}

std::vector<Terrain> HardTerrains() {
  return {{.kind = kSlope, .gradient = 2},
          {.kind = kSlope, .gradient = -1},
          {.kind = kStairsUp, .height = 1, .spacing = 0.7},
          {.kind = kStairsDown, .height = 1.5, .spacing = 2},
          {.kind = kBumps, .height = 1, .width = 2, .spacing = 0.5},
          {.kind = kBumps, .height = 0.25, .width = 0.5, .spacing = 0.5},
          {.kind = kHurdles, .height = 3, .width = 0.5, .spacing = 2},
          {.kind = kGaps, .width = 2, .spacing = 0.5},
          DrawnWorld({"..........#######...", "....................", "....................",
                      "..............#.....", "#...................", "#.......#..........#",
                      "###########..#######"})};
}

TEST(Terrain, DrawsItsGround) {
  for (const Terrain& terrain : HardTerrains()) {
    const Genome genome = Posing(DrawnBody({"111", "131"}), "");
    const Replay replay =
        ReplayOf(Fitted({.trial_time = 0.1, .terrains = {terrain}}, genome.body), genome);
    Random random({1, 0}, 0);
    for (int i = 0; i < 300; ++i) {
      const Point p = {static_cast<float>(30 * random.Uniform() - 5),
                       static_cast<float>(16 * random.Uniform() - 8)};
      const bool drawn = std::ranges::any_of(replay.ground, [&](const std::vector<Point>& polygon) {
        for (size_t k = 0; k < polygon.size(); ++k) {
          if (Cross(polygon[(k + 1) % polygon.size()] - polygon[k], p - polygon[k]) < 0)
            return false;
        }
        return true;
      });
      ASSERT_EQ(drawn, IsSolid(terrain, p.x, p.y)) << p.x << ", " << p.y;
    }
  }
}

// Follows a body until it is invalid. Gives the number of steps at which the ground pushed it.
int FollowThrow(const Terrain& terrain, Rig& rig) {
  int contacts = 0;
  for (int step = 1; step <= 160; ++step) {
    const std::vector<Mass> before(rig.body.masses().begin(), rig.body.masses().end());
    rig.body.Step();
    contacts += std::ranges::any_of(rig.body.masses(), &Mass::pushed);
    for (const int corner : rig.body.corners()) {
      EXPECT_FALSE(IsSunk(terrain, rig.at(corner), 1e-4)) << "corner, at step " << step;
      EXPECT_FALSE(CutsGround(terrain, before[corner].position, rig.at(corner), 1, 0.15));
    }
    if (step % 8 != 0) continue;
    if (rig.body.Check() != Invalid::kNo) break;
    for (const auto [from, to] : rig.body.outline()) {
      EXPECT_FALSE(CutsGround(terrain, rig.at(from), rig.at(to), 16, 0.02))
          << "edge, at step " << step;
    }
  }
  return contacts;
}

TEST(Terrain, FastBodiesNeitherSinkNorPassThrough) {
  Random random({2, 0}, 0);
  const auto around = [&](double middle, double range) {
    return static_cast<float>(middle + range * (2 * random.Uniform() - 1));
  };
  for (const Terrain& terrain : HardTerrains()) {
    const TrialSettings settings = {.width = 3, .height = 3, .terrains = {terrain}};
    int contacts = 0;
    for (const Genome& genome : RandomGenomes(settings, 80, random.Bits())) {
      Rig rig(genome.body, settings);
      rig.Shift({around(1, 0.5), around(4, 3)});
      // Speeds range from a brisk hop to well over the limit on terrain.
      const float speed = std::exp(around(3, 1.5));
      rig.Throw(Point{around(0.7, 0.3), around(-0.2, 0.6)} * speed, around(0, 5));
      contacts += FollowThrow(terrain, rig);
      ASSERT_FALSE(HasFailure()) << static_cast<int>(terrain.kind) << " at " << speed;
    }
    EXPECT_GT(contacts, 300);
  }
}

TEST(Terrain, HurdleBetweenTwoMassesCarriesTheBody) {
  Rig rig(DrawnBody({"111"}), {.terrains = {{.kind = kHurdles, .height = 2, .width = 0.5}}});
  rig.Shift({3.75, 2.5});
  rig.Run(10);
  EXPECT_NEAR(rig.centre().x, 5.25, 0.02);
  EXPECT_NEAR(rig.centre().y, 2.5, 0.03);
  EXPECT_GT(rig.body.Observe().contact, 0);
}

// Without friction, nothing may slow a body that slides over the edge of a step.
TEST(Terrain, LedgeDoesNotSnag) {
  Rig rig(DrawnBody({"111", "111"}),
          {.terrains = {{.kind = kStairsDown, .height = 10, .spacing = 100}},
           .physics = {.friction = 0}});
  rig.Throw({5, 0});
  for (int step = 0; step < 400; ++step) {
    rig.body.Step();
    ASSERT_GT(rig.velocity().x, 4.99) << step;
  }
  EXPECT_LT(rig.centre().y, 0);
}

TEST(Terrain, SlopeHoldsOrLetsSlideAsCoulombSays) {
  for (const double friction : {0.3, 0.6}) {
    Rig rig(DrawnBody({"11111"}), {.terrains = {{.kind = kSlope, .run_up = 0, .gradient = -0.5}},
                                   .physics = {.friction = friction}});
    rig.Shift({5, 0});
    rig.Run(4);
    const float before = Length(rig.velocity());
    rig.Run(1);
    const double expected = 9.8 * std::max(0.0, 0.5 - friction) / std::hypot(1, 0.5);
    EXPECT_NEAR(Length(rig.velocity()) - before, expected, 0.01);
    EXPECT_EQ(before < 1e-3, friction > 0.5);
  }
}

TEST(Terrain, FallScoresTheLastTouch) {
  const TrialSettings settings = {.width = 3, .height = 3, .terrains = {DrawnWorld({"####"})}};
  int falls = 0;
  for (const Genome& genome : RandomGenomes(settings, 40, 9)) {
    const Replay replay = ReplayOf(settings, genome);
    if (!replay.fell || !replay.outcome.valid()) continue;
    ++falls;
    EXPECT_LT(replay.frames.size(), 211);
    // From the scored frame on, the body flies at one speed to the side.
    const auto scored = std::ranges::find(replay.frames, replay.outcome.fitness, &Frame::distance);
    ASSERT_LT(scored + 10, replay.frames.end());
    EXPECT_GT(scored->centre.y, -3);
    const float drift = replay.frames.back().distance - (replay.frames.end() - 2)->distance;
    EXPECT_NEAR(scored[9].distance - scored[8].distance, drift, 1e-4);
  }
  EXPECT_GE(falls, 3);
}

TEST(Terrain, BodyStartsOnTheGroundNearTheLeftEnd) {
  const auto start = [](const Terrain& terrain) { return Ground::Make(terrain, 3, 2)->start(); };
  EXPECT_EQ(start(Cavern()), (Point{1, 2}));
  EXPECT_EQ(start(DrawnWorld({"#####...", "....####"})), (Point{1, 2}));
  EXPECT_EQ(start(DrawnWorld({"########", "........", "........", "########"})), (Point{1, 1}));
  EXPECT_EQ(start(DrawnWorld({"##......", "##......", "########"})), (Point{2, 1}));
  EXPECT_EQ(start(DrawnWorld({"###"})), (Point{0, 1}));
  Terrain chosen = Cavern();
  chosen.world->start = {18, 3};
  EXPECT_EQ(start(chosen), (Point{18, 3}));
}

TEST(Terrain, CellsThatTouchAtACornerLeaveNoCrack) {
  const Ground ground = *Ground::Make(DrawnWorld({"......#", ".....#.", "#####.."}), 2, 2);
  EXPECT_NE(ground.NearestAir({5.1, 0.9}), (Point{5.1, 0.9}));
  EXPECT_NE(ground.NearestAir({6.1, 1.9}), (Point{6.1, 1.9}));
  EXPECT_EQ(ground.NearestAir({4.9, 1.1}), (Point{4.9, 1.1}));
}

TEST(Terrain, BrainSensesItselfAndTheGroundAhead) {
  const Terrain hurdles = {.kind = kHurdles, .run_up = 1.5, .height = 3, .width = 1};
  const Terrain gaps = {.kind = kGaps, .run_up = 1.5, .width = 1};
  for (const auto& [terrain, ahead] :
       {std::pair{hurdles, 0.5F}, {gaps, -2.5F}, {Terrain{}, -0.25F}}) {
    Rig rig(DrawnBody({"111", "131"}),
            {.ground_senses = 3, .settle_time = 0, .terrains = {terrain}});
    rig.Throw({2, -1});
    Scorekeeper score(rig.rules, rig.ground ? &*rig.ground : nullptr);
    score.Record(rig.body.Observe(), Invalid::kNo);
    const std::vector<float> expected = {0,        1,    0.5,   -0.25, 1,    0,
                                         1.0F / 3, 0.25, -0.25, ahead, -0.25};
    std::vector<float> inputs(expected.size());
    score.Sense(Noise({}, {}), inputs);
    for (size_t i = 0; i < inputs.size(); ++i) EXPECT_NEAR(inputs[i], expected[i], 1e-6) << i;
  }
}

}  // namespace
}  // namespace deme::voxel
