#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <initializer_list>

#include "core/models/ecosystem/simulation/checkpoint.h"
#include "core/models/ecosystem/simulation/tick_engine.h"
#include "tests/models/ecosystem/golden.h"

namespace deme::ecosystem {
namespace {

template <typename Check>
void OnEveryTarget(Check check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

template <typename Value>
Value OneOf(Random& random, std::initializer_list<Value> values) {
  return values.begin()[random.Below(values.size())];
}

// Days laid out by hand, whose outcome follows from the written rules. A tick is a second, so a
// speed is a step.
template <typename EngineType>
class SceneTest : public testing::Test {
 protected:
  SceneTest() {
    rules.tick_rate = 1;
    rules.meal_ticks = 4;
  }

  DayEnd Play() {
    field.seats.assign(field.creatures.size(), {});
    field.legs.assign(field.creatures.size(), {});
    Watch watch;
    return EngineType().Forage(rules, field, watch);
  }

  Rules rules = DefaultRules();
  Field field;
};

using Engines = testing::Types<EventEngine, TickEngine>;
TYPED_TEST_SUITE(SceneTest, Engines);

TYPED_TEST(SceneTest, SitsOnlyWhenCloserThanTheReach) {
  this->field = {.food = {{3, 0}}, .creatures = {{{0, 0}, 0.5}}};
  this->Play();
  EXPECT_EQ(this->field.seats[0].tick, 5);
  EXPECT_EQ(this->field.creatures[0].position, (Point{2.5, 0}));
}

TYPED_TEST(SceneTest, APickAlwaysStepsAndOnlyALongStepStopsAtTheFood) {
  this->field = {.food = {{0, 0}, {20, 0}, {40, 0}},
                 .creatures = {{{0, 0}, 0.5}, {{19.75, 0}, 1}, {{36, 0}, 2.5}}};
  this->Play();
  const std::vector<Creature>& creatures = this->field.creatures;
  EXPECT_EQ(creatures[0].position, (Point{0, 0}));
  EXPECT_EQ(creatures[1].position, (Point{20.75, 0}));
  EXPECT_EQ(creatures[2].position, (Point{40, 0}));
  EXPECT_EQ(this->field.seats[0].tick, 1);
  EXPECT_EQ(this->field.seats[1].tick, 1);
  EXPECT_EQ(this->field.seats[2].tick, 2);
}

TYPED_TEST(SceneTest, TheEarliestMadeOfEquallyNearFoodWins) {
  this->field = {.food = {{9, 9}, {3, 4}, {5, 0}, {3, 4}}, .creatures = {{{0, 0}, 1}}};
  this->Play();
  EXPECT_EQ(this->field.seats[0].food, 1);
}

TYPED_TEST(SceneTest, AMealCanBeJoinedInItsLastTickButNoLater) {
  // The first sits down in tick 1, so its meal ends after tick 5.
  this->field = {.food = {{0, 0}}, .creatures = {{{5, 0}, 1}, {{0, 0}, 1}}};
  this->Play();
  EXPECT_EQ(this->field.seats[1].partner, 0);

  this->field = {.food = {{0, 0}, {64, 0}}, .creatures = {{{6, 0}, 1}, {{0, 0}, 1}}};
  this->Play();
  EXPECT_EQ(this->field.seats[1].partner, kNone);
  EXPECT_EQ(this->field.legs[0].at(1).start_tick, 6);
}

TYPED_TEST(SceneTest, OnlyThoseAfterTheLastEaterPickAgainInTheSameTick) {
  this->field = {.food = {{0, 0}, {64, 0}},
                 .creatures = {{{8, 0}, 1}, {{0, 0}, 1}, {{2, 0}, 1}, {{8, 0}, 1}}};
  this->Play();
  EXPECT_EQ(this->field.seats[2].tick, 2);
  EXPECT_EQ(this->field.legs[0].at(0), (Leg{0, 3, {8, 0}, {5, 0}, 0}));
  EXPECT_EQ(this->field.legs[3].at(0), (Leg{0, 2, {8, 0}, {6, 0}, 0}));
}

TYPED_TEST(SceneTest, AnAvoidedEaterIsPassedOverOnlyIfOtherFoodIsOpen) {
  const std::vector<Creature> creatures = {{{0, 0}, 1, 1}, {{4, 0}, 1, 0}};
  this->field = {.food = {{0, 0}, {64, 0}}, .creatures = creatures, .avoided = {0, 0b10}};
  this->Play();
  EXPECT_EQ(this->field.seats[1].food, 1);

  this->field = {.food = {{0, 0}, {64, 0}}, .creatures = creatures, .avoided = {0, 0b01}};
  this->Play();
  EXPECT_EQ(this->field.seats[1].partner, 0);

  this->field = {.food = {{0, 0}}, .creatures = creatures, .avoided = {0, 0b10}};
  this->Play();
  EXPECT_EQ(this->field.seats[1].partner, 0);
}

TEST(EventEngineTest, RefusesADayOfTooManyTicks) {
  // A slow crowd goes down a line of food, taking 50 million ticks from each item to the next.
  Rules rules = DefaultRules();
  rules.tick_rate = 1;
  rules.meal_ticks = 0;
  Field field;
  for (int i = 0; i < 40; ++i) {
    field.food.push_back({static_cast<float>(100 * (i + 1)), 0});
    field.creatures.push_back({{0, 0}, 2e-6F});
    field.creatures.push_back({{0, 0}, 2e-6F});
  }
  field.seats.resize(field.creatures.size());
  Watch watch;
  EXPECT_EQ(EventEngine().Forage(rules, field, watch), DayEnd::kTooManyTicks);
}

Rules RandomRules(Random& random) {
  Rules rules = DefaultRules();
  rules.world_size = OneOf<uint32_t>(random, {1, 3, 8, 20, 60, 150});
  rules.start_margin = random.Below((rules.world_size + 1) / 2);
  rules.food_margin = random.Below((rules.world_size + 3) / 4);
  rules.child_margin = random.Below(rules.world_size / 2 + 1);
  rules.food = OneOf<uint32_t>(random, {0, 1, 2, 7, 40, 100, 250, 500});
  rules.tick_rate = OneOf(random, {0.3, 1.0, 2.5, 7.0, 10.0, 29.97});
  rules.meal_ticks = OneOf(random, {0, 0, 1, 5, 20, 120});
  rules.reach = OneOf<float>(random, {1, 1, 1, 0.001, 0.3, 4});
  rules.memory_days = OneOf<uint32_t>(random, {0, 0, 1, 4});
  rules.speed_step = OneOf(random, {0.0, 0.0, 2.0});
  rules.movement_cost = OneOf(random, {0.0, 0.0, 0.002});
  for (size_t species = 0; species < rules.species.size(); ++species) {
    rules.species[species].speed = OneOf<float>(random, {2.5, 3, 5, 5, 10, 45, 1000});
    rules.population[species] = OneOf<uint32_t>(random, {0, 1, 10, 40, 150});
  }
  if (random.Chance(0.3)) rules.species[1].mutates_to = {0.2, 0, 0, 0.1};
  std::vector<Event> events;
  if (random.Chance(0.3)) {
    events.push_back({{2}, {.newcomers = {5, 0, 30, 0}, .extra_food = 9}, rules.food / 2});
  }
  if (random.Chance(0.3)) {
    events.push_back({{1, kNever, 1 + random.Below(2)},
                      {.removals = {{3, 0}, {0, random.Bits()}, {}, {0, kWholeShare}}}});
  }
  rules.calendar = Calendar(events);
  return rules;
}

// Both engines must tell the same story, down to every leg.
void ExpectSameDays(const Rules& rules, RunSeed seed, int days) {
  EventEngine events;
  TickEngine ticks;
  Simulation fast(rules, events);
  Simulation plain(rules, ticks);
  World world = fast.Start(seed);
  World expected = plain.Start(seed);
  Watch watch;
  for (int day = 1; day <= days; ++day) {
    DayScript script;
    DayScript expected_script;
    World unscripted = world;
    ASSERT_EQ(fast.NextDay(unscripted, watch), DayEnd::kFinished);
    ASSERT_EQ(fast.NextDay(world, watch, nullptr, &script), DayEnd::kFinished);
    ASSERT_EQ(plain.NextDay(expected, watch, nullptr, &expected_script), DayEnd::kFinished);
    ASSERT_TRUE(script == expected_script) << "day " << day;
    const std::string saved = SaveWorld(rules, expected);
    ASSERT_TRUE(SaveWorld(rules, world) == saved) << "day " << day;
    ASSERT_TRUE(SaveWorld(rules, unscripted) == saved) << "day " << day;
    // Carrying on from the bytes shows that they hold everything.
    world = LoadWorld(rules, saved).value();
  }
}

TEST(EventEngineTest, MatchesTheTickEngineOnRandomSettings) {
  for (uint64_t trial = 0; trial < 600 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    Random random({17, trial}, 0);
    ExpectSameDays(RandomRules(random), {5, trial}, 4);
  }
}

TEST(EventEngineTest, MatchesTheTickEngineOnTheGoldenRuns) {
  for (const GoldenRun& run : GoldenRuns()) {
    SCOPED_TRACE(run.name);
    ExpectSameDays(run.rules, {1, 0}, static_cast<int>(run.days));
  }
}

TEST(EventEngineTest, MatchesTheTickEngineInAWorldThatOutgrowsTheCache) {
  Rules rules = DefaultRules();
  rules.population = {4000, 4000, 4000, 4000};
  rules.food = 9000;
  rules.world_size = 900;
  rules.tick_rate = 5;
  rules.meal_ticks = 10;
  ExpectSameDays(rules, {1, 0}, 1);
}

TEST(EventEngineTest, GivesTheGoldenHashesOnEveryTarget) {
  OnEveryTarget([] {
    for (const GoldenRun& run : GoldenRuns()) EXPECT_EQ(ComputeHash(run), run.hash) << run.name;
  });
}

TEST(EventEngineTest, CanBeCancelledWithinADay) {
  struct Impatient : Watch {
    bool Pulse() override { return ++pulses < 3; }
    int pulses = 0;
  } watch;
  Rules rules = DefaultRules();
  rules.population[0] = 20'000;
  EventEngine engine;
  Simulation simulation(rules, engine);
  World world = simulation.Start({1, 0});
  const std::string before = SaveWorld(rules, world);
  EXPECT_EQ(simulation.NextDay(world, watch), DayEnd::kCancelled);
  EXPECT_EQ(watch.pulses, 3);
  EXPECT_TRUE(SaveWorld(rules, world) == before);
}

int32_t NearestByBruteForce(const std::vector<Point>& food, const std::vector<int32_t>& open,
                            Point at) {
  std::pair<float, int32_t> best = {INFINITY, kNone};
  for (const int32_t item : open) best = std::min(best, {SquaredDistance(at, food[item]), item});
  return best.second;
}

// Closes the food from left to right, or at random, and looks for it from in and around its area.
void ExpectBruteForceAnswers(Random& random, uint32_t width, uint32_t height, bool from_left) {
  std::vector<Point> food(700);
  std::vector<int32_t> open;
  for (Point& item : food) {
    item = {static_cast<float>(random.Below(width)), static_cast<float>(random.Below(height))};
    open.push_back(static_cast<int32_t>(open.size()));
  }
  if (from_left) std::ranges::sort(open, [&](int a, int b) { return food[a].x > food[b].x; });
  const auto around = [&](uint32_t size) {
    // Whole and half numbers make ties.
    const double at = random.Uniform() * (size + 20) - 10;
    return static_cast<float>(random.Chance(0.5) ? std::round(2 * at) / 2 : at);
  };

  OpenFood index;
  index.Reset(food);
  for (; !open.empty(); open.pop_back()) {
    Queries queries;
    queries.count = open.size() % 8 == 0 ? OneOf(random, {1, 2, 5, 11, 27, kBatchSize}) : 0;
    // Queries that lie close together share a search.
    const bool close = random.Chance(0.5);
    for (int i = 0; i < queries.count; ++i) {
      queries.x[i] = close && i > 0 ? queries.x[0] + around(0) / 4 : around(width);
      queries.y[i] = close && i > 0 ? queries.y[0] + around(0) / 4 : around(height);
    }
    FindNearest(index.grid(), queries);
    for (int i = 0; i < queries.count; ++i) {
      ASSERT_EQ(queries.nearest[i], NearestByBruteForce(food, open, {queries.x[i], queries.y[i]}));
    }
    index.Close(open.back());
  }
}

TEST(NearestFoodTest, AgreesWithBruteForceOnEveryTarget) {
  OnEveryTarget([] {
    Random random({3, 0}, 0);
    for (const auto& [width, height] :
         {std::pair{1, 1}, {6, 6}, {40, 40}, {30000, 30000}, {1, 500}, {3000, 2}}) {
      SCOPED_TRACE(width);
      ExpectBruteForceAnswers(random, width, height, /*from_left=*/true);
      ExpectBruteForceAnswers(random, width, height, /*from_left=*/false);
    }
  });
}

TEST(WalkTest, PlansTheFirstStepInReachHoweverLongTheWalk) {
  Random random({4, 0}, 0);
  for (int trial = 0; trial < 16000; ++trial) {
    const float reach = OneOf<float>(random, {1, 0.001, 0.7});
    // Walks that end as near to the reach as rounding allows.
    const auto steps = static_cast<float>(1 + random.Below(OneOf(random, {50, kMaxWalkTicks})));
    const auto distance = static_cast<float>(2 + random.Below(40'000));
    Walk walk = {.stride = (distance - reach) / steps};
    walk.Plan(distance, reach);
    ASSERT_TRUE(IsInReach(walk.arrival_tick, walk.stride, distance, reach));
    ASSERT_FALSE(IsInReach(walk.arrival_tick - 1, walk.stride, distance, reach));
  }
}

TEST(CheckpointTest, RefusesEveryDamagedOrShortenedCopy) {
  Rules rules = GoldenRuns()[2].rules;
  rules.population = {3, 3, 3, 3};
  EventEngine engine;
  World world = Simulation(rules, engine).Start({1, 0});
  const std::string saved = SaveWorld(rules, world);
  EXPECT_LE(saved.size(), SavedSizeBound(rules, 12));
  ASSERT_TRUE(LoadWorld(rules, saved));
  for (size_t i = 0; i < saved.size(); ++i) {
    std::string damaged = saved;
    damaged[i] ^= 1;
    EXPECT_FALSE(LoadWorld(rules, damaged));
    EXPECT_FALSE(LoadWorld(rules, saved.substr(0, i)));
  }
  EXPECT_FALSE(LoadWorld(DefaultRules(), saved));

  for (const Creature& impossible :
       {Creature{{NAN, 1}, 5, 0}, {{1, 1e9}, 5, 0}, {{1, 1}, 0, 0}, {{1, 1}, 5, 4}}) {
    World altered = world;
    *std::ranges::find(altered.creatures, 0U, &Creature::species) = impossible;
    EXPECT_FALSE(LoadWorld(rules, SaveWorld(rules, altered)));
  }
}

}  // namespace
}  // namespace deme::ecosystem
