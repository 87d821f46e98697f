// What many runs do, against measurements of the original program and against theory.

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "tests/models/ecosystem/golden.h"
#include "tests/models/ecosystem/measured.h"

namespace deme::ecosystem {
namespace {

struct Sample {
  void Add(double value) {
    ++n;
    sum += value;
    squares += value * value;
  }
  double Mean() const { return sum / n; }
  double Variance() const { return (squares - sum * sum / n) / (n - 1); }
  double Error() const { return std::sqrt(Variance() / n); }

  double n = 0;
  double sum = 0;
  double squares = 0;
};

// A run that can be taken to later and later days.
class Course {
 public:
  Course(const Rules& rules, uint64_t replicate)
      : simulation_(rules, engine_), world_(simulation_.Start({1, replicate})) {}

  const World& On(int64_t day) {
    EXPECT_EQ(simulation_.AdvanceTo(day, world_, watch_), DayEnd::kFinished);
    return world_;
  }

  DayScript NextScript() {
    DayScript script;
    EXPECT_EQ(simulation_.NextDay(world_, watch_, nullptr, &script), DayEnd::kFinished);
    return script;
  }

 private:
  EventEngine engine_;
  Watch watch_;
  Simulation simulation_;
  World world_;
};

class MeasuredTest : public testing::TestWithParam<MeasuredScenario> {};

TEST_P(MeasuredTest, AgreesAtEveryPoint) {
  const MeasuredScenario& scenario = GetParam();
  Rules rules = DefaultRules();
  rules.population.assign(scenario.population.begin(), scenario.population.end());
  std::vector<Sample> counts(scenario.points.size());
  std::vector<Sample> extinct(scenario.points.size());
  for (int replicate = 0; replicate < scenario.replicates; ++replicate) {
    Course course(rules, replicate);
    for (size_t i = 0; i < counts.size(); ++i) {
      const MeasuredPoint& point = scenario.points[i];
      const uint32_t population = course.On(point.day).totals[point.species].population;
      counts[i].Add(population);
      extinct[i].Add(population == 0 ? 1 : 0);
    }
  }
  // Agreement is within 4 standard errors of the difference, plus 0.05 for a population.
  for (size_t i = 0; i < counts.size(); ++i) {
    const MeasuredPoint& point = scenario.points[i];
    SCOPED_TRACE(rules.species[point.species].name + " on day " + std::to_string(point.day));
    const double error = std::hypot(counts[i].Error(), point.sd / std::sqrt(scenario.replicates));
    EXPECT_NEAR(counts[i].Mean(), point.mean, 4 * error + 0.05);
    const double pooled = (extinct[i].Mean() + point.extinct) / 2;
    EXPECT_NEAR(extinct[i].Mean(), point.extinct,
                4 * std::sqrt(2 * pooled * (1 - pooled) / scenario.replicates));
  }
}

INSTANTIATE_TEST_SUITE_P(Sim, MeasuredTest, testing::ValuesIn(MeasuredScenarios()),
                         [](const auto& test) { return test.param.name; });

// With the default night, a score s leaves 2s creatures on average. Of 2F seats, min(N, 2F) are
// taken; beside a seated creature is one of the other taken seats, or a free one.
TEST(RandomMixingTest, OneDayHasTheExpectedCounts) {
  for (const uint32_t food : {20, 50, 120}) {
    Rules rules = DefaultRules();
    rules.random_mixing = true;
    rules.food = food;
    rules.population = {40, 30, 20, 10};
    std::vector<Sample> counts(4);
    for (int replicate = 0; replicate < 3000; ++replicate) {
      Course course(rules, replicate);
      for (int s = 0; s < 4; ++s) counts[s].Add(course.On(1).totals[s].population);
    }
    const double all = 100;
    const double taken = std::min(all, 2.0 * food);
    const double paired = (taken - 1) / (2 * food - 1);
    for (int s = 0; s < 4; ++s) {
      double score = 1 - paired;
      for (int other = 0; other < 4; ++other) {
        const double others = rules.population[other] - (other == s ? 1 : 0);
        score += paired * others / (all - 1) * rules.species[s].shares[other];
      }
      const double expected = rules.population[s] * taken / all * 2 * score;
      EXPECT_NEAR(counts[s].Mean(), expected, 4 * counts[s].Error()) << food << " food";
    }
  }
}

// Hawks and doves do equally well when the share of hawks is
// (hawk:dove - dove:dove) / (hawk:dove - dove:dove + dove:hawk - hawk:hawk).
TEST(RandomMixingTest, HawksAndDovesSettleAtTheirEquilibrium) {
  for (const auto& [dove_against_hawk, equilibrium] : {std::pair{0.25, 0.5}, {0.5, 1.0 / 3}}) {
    for (const uint32_t hawks : {200, 1800}) {
      Rules rules = DefaultRules();
      rules.random_mixing = true;
      rules.food = 2000;
      rules.species[kSeeker].shares[kRaider] = dove_against_hawk;
      rules.population = {2000 - hawks, hawks, 0, 0};
      Course course(rules, hawks);
      Sample share;
      for (int day = 50; day < 450; ++day) {
        const World& world = course.On(day);
        share.Add(1.0 * world.totals[kRaider].population / world.creatures.size());
      }
      EXPECT_NEAR(share.Mean(), equilibrium, 0.015);
    }
  }
}

// The mean speed of seekers, alone on scarce food, on each of `days`.
std::map<int, Sample> SpeedsOn(std::initializer_list<int> days, float first_speed, double cost) {
  Rules rules = DefaultRules();
  rules.food = 50;
  rules.population = {100, 0, 0, 0};
  rules.species[kSeeker].speed = first_speed;
  rules.speed_step = 1;
  rules.movement_cost = cost;
  std::map<int, Sample> speeds;
  for (int replicate = 0; replicate < 12; ++replicate) {
    Course course(rules, replicate);
    for (const int day : days) {
      Sample run;
      for (const Creature& creature : course.On(day).creatures) run.Add(creature.speed);
      speeds[day].Add(run.Mean());
    }
  }
  return speeds;
}

double ErrorOfDifference(const Sample& a, const Sample& b) {
  return std::hypot(a.Error(), b.Error());
}

TEST(HeredityTest, SpeedRisesWithoutACost) {
  auto speeds = SpeedsOn({20, 400}, 5, 0);
  EXPECT_GT(speeds[20].Mean() - 5, 4 * speeds[20].Error());
  EXPECT_GT(speeds[400].Mean() - speeds[20].Mean(), 4 * ErrorOfDifference(speeds[20], speeds[400]));
}

TEST(HeredityTest, SpeedSettlesWithACostFromAboveAndBelow) {
  auto from_below = SpeedsOn({600, 1200}, 1, 0.001);
  auto from_above = SpeedsOn({1200}, 15, 0.001);
  const Sample& settled = from_below[1200];
  EXPECT_GT(settled.Mean(), 2);
  EXPECT_LT(from_above[1200].Mean(), 10);
  for (const Sample& other : {from_below[600], from_above[1200]}) {
    EXPECT_NEAR(other.Mean(), settled.Mean(), 4 * ErrorOfDifference(other, settled));
  }
}

TEST(NightTest, ChildrenFollowTheRulesOfPlaceSpeedAndSpecies) {
  Rules rules = DefaultRules();
  rules.world_size = 1000;
  rules.start_margin = 100;
  rules.food = 40'000;
  rules.population = {10'000, 0, 0, 0};
  rules.species[kSeeker].mutates_to = {0, 0, 0.2, 0.05};
  rules.speed_step = 1;
  rules.max_speed = 5.5;
  const DayScript script = Course(rules, 0).NextScript();

  Sample distance;
  Sample eastward;
  Sample speed;
  std::array<Sample, 4> is_species;
  for (const Birth& birth : script.births) {
    const Point parent = script.creatures[birth.parent].end;
    distance.Add(Distance(parent, birth.position));
    eastward.Add(birth.position.x - parent.x);
    for (int s = 0; s < 4; ++s) is_species[s].Add(birth.species == s ? 1 : 0);
    if (birth.species == kSeeker) {
      ASSERT_TRUE(birth.speed >= 4 && birth.speed <= 5.5);
      speed.Add(birth.speed);
    } else {
      ASSERT_EQ(birth.speed, rules.species[birth.species].speed);
    }
  }
  EXPECT_NEAR(distance.Mean(), 5, 4 * distance.Error());
  EXPECT_NEAR(distance.Variance(), 3, 0.15);
  EXPECT_NEAR(eastward.Mean(), 0, 4 * eastward.Error());
  // Uniform from 4 to 6, with the top quarter held at 5.5.
  EXPECT_NEAR(speed.Mean(), 0.75 * 4.75 + 0.25 * 5.5, 4 * speed.Error());
  const std::array expected = {0.75, 0.0, 0.2, 0.05};
  for (int s = 0; s < 4; ++s) {
    EXPECT_NEAR(is_species[s].Mean(), expected[s], 4 * is_species[s].Error());
  }
}

TEST(NightTest, MovementCostsDistanceTimesSpeed) {
  Rules rules = DefaultRules();
  rules.movement_cost = 0.004;
  const DayScript script = Course(rules, 0).NextScript();
  for (const CreatureScript& creature : script.creatures) {
    double walked = 0;
    // A step on the spot counts in full.
    const float stride = creature.speed / 60;
    for (const Leg& leg : creature.legs) walked += std::max(Distance(leg.from, leg.to), stride);
    double share = creature.food == kNone ? 0 : 1;
    if (creature.partner != kNone) {
      share = rules.species[creature.species].shares[script.creatures[creature.partner].species];
    }
    EXPECT_NEAR(creature.feed_score, std::max(share - 0.004 * walked * creature.speed, 0.0), 1e-5);
  }
}

TEST(MemoryTest, LastsItsDaysAndIsNotInherited) {
  Rules rules = DefaultRules();
  rules.memory_days = 2;
  Course course(rules, 0);
  // Indexed like `World::avoids_until`: the last day on which that species left it too little.
  std::vector<std::array<int, 4>> wronged(100, {-9, -9, -9, -9});
  int memories = 0;
  for (int day = 1; day <= 12; ++day) {
    const DayScript script = course.NextScript();
    std::vector<std::array<int, 4>> next;
    auto birth = script.births.begin();
    for (int i = 0; i < std::ssize(script.creatures); ++i) {
      const CreatureScript& creature = script.creatures[i];
      if (creature.partner != kNone && creature.feed_score < 0.5) {
        wronged[i][script.creatures[creature.partner].species] = day;
      }
      if (creature.survives) next.push_back(wronged[i]);
      if (birth != script.births.end() && birth->parent == i) {
        next.push_back({-9, -9, -9, -9});
        ++birth;
      }
    }
    wronged = next;
    const World& world = course.On(day);
    for (size_t i = 0; i < 4 * wronged.size(); ++i) {
      const bool avoids_tomorrow = world.avoids_until.at(i) > static_cast<uint32_t>(day);
      ASSERT_EQ(avoids_tomorrow, wronged[i / 4][i % 4] >= day - 1);
      memories += avoids_tomorrow ? 1 : 0;
    }
  }
  EXPECT_GT(memories, 50);
}

TEST(MemoryTest, SparesSeekersSomeMealsWithRaiders) {
  for (const bool random_mixing : {false, true}) {
    std::array<Sample, 2> seekers;
    for (const int remembers : {0, 1}) {
      Rules rules = DefaultRules();
      rules.population = {60, 60, 0, 0};
      rules.random_mixing = random_mixing;
      rules.memory_days = 20 * remembers;
      for (int replicate = 0; replicate < 400; ++replicate) {
        seekers[remembers].Add(Course(rules, replicate).On(8).totals[kSeeker].population);
      }
    }
    EXPECT_GT(seekers[1].Mean() - seekers[0].Mean(), 4 * ErrorOfDifference(seekers[0], seekers[1]));
  }
}

}  // namespace
}  // namespace deme::ecosystem
