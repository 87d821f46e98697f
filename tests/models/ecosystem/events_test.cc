// The calendar against a list of days, and removal against the odds.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/models/ecosystem/simulation/calendar.h"
#include "core/models/ecosystem/simulation/morning.h"
#include "tests/models/ecosystem/golden.h"

namespace deme::ecosystem {
namespace {

constexpr int64_t kListedDays = 400;

Recurrence RandomRecurrence(Random& random) {
  const int64_t first = 1 + random.Below(60);
  if (random.Chance(0.3)) return {first};
  return {first, random.Chance(0.5) ? kNever : first + random.Below(200), 1 + random.Below(24)};
}

std::set<int64_t> Listed(const Recurrence& days) {
  std::set<int64_t> listed;
  for (int64_t day = days.first; day <= std::min(days.last, kListedDays); day += days.every) {
    listed.insert(day);
  }
  return listed;
}

TEST(CalendarTest, FindsTheFirstSharedDay) {
  Random random({3, 0}, 0);
  for (int trial = 0; trial < 3000; ++trial) {
    const Recurrence one = RandomRecurrence(random);
    const Recurrence other = RandomRecurrence(random);
    std::vector<int64_t> shared;
    std::ranges::set_intersection(Listed(one), Listed(other), std::back_inserter(shared));
    ASSERT_EQ(one.FirstSharedDay(other, kListedDays).value_or(0), shared.empty() ? 0 : shared[0]);
  }
}

// Some random events, and what they do when each of their days is written down.
struct Diary {
  explicit Diary(Random& random) {
    for (uint32_t left = random.Below(6); left > 0; --left) {
      Event event = {RandomRecurrence(random), {.extra_food = random.Below(3)}};
      const std::set<int64_t> days = Listed(event.days);
      const bool is_free =
          std::ranges::none_of(days, [&](int64_t day) { return food.contains(day); });
      if (is_free) event.food = random.Below(1000);
      if (random.Chance(0.5)) event.changes.newcomers = {1 + random.Below(9)};
      for (const int64_t day : days) {
        if (event.food) food[day] = *event.food;
        extra_food[day] += event.changes.extra_food;
        if (!event.changes.newcomers.empty()) newcomers[day] += event.changes.newcomers[0];
      }
      events.push_back(event);
    }
  }

  std::vector<Event> events;
  std::map<int64_t, uint64_t> food;
  std::map<int64_t, uint64_t> extra_food;
  std::map<int64_t, uint64_t> newcomers;
};

TEST(CalendarTest, AgreesWithItsDaysListed) {
  for (uint64_t trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    Random random({4, trial}, 0);
    Diary diary(random);
    const Calendar calendar(diary.events);
    uint64_t daily_food = 77;
    uint64_t all_food = 0;
    uint64_t all_newcomers = 0;
    for (int64_t day = 1; day <= kListedDays; ++day) {
      if (diary.food.contains(day)) daily_food = diary.food[day];
      const uint64_t food = daily_food + diary.extra_food[day];
      const auto arrival = diary.newcomers.lower_bound(day);
      const int64_t arrival_day =
          arrival == diary.newcomers.end() ? kListedDays + 1 : arrival->first;
      const uint64_t newcomers = arrival_day == day ? arrival->second : 0;
      ASSERT_EQ(calendar.FoodOn(day, 77), food);
      ASSERT_GE(calendar.MostFoodOfADay(77), food);
      ASSERT_EQ(calendar.FoodUpTo(day, 77), all_food += food);
      ASSERT_EQ(calendar.ChangesOn(day).NewcomersInAll(), newcomers);
      ASSERT_EQ(calendar.NewcomersUpTo(day, 0), all_newcomers += newcomers);
      ASSERT_EQ(std::min(calendar.NextArrivalAfter(day - 1), kListedDays + 1), arrival_day);
    }
  }
}

TEST(CalendarTest, SumsSeasonsWithoutVisitingThem) {
  const Calendar seasons({{{1, kNever, 10}, {}, 100}, {{8, kNever, 10}, {}, 20}});
  constexpr int64_t kYears = 1'000'000'000'000;
  EXPECT_EQ(seasons.FoodUpTo(10 * kYears, 5), kYears * (7 * 100 + 3 * 20));
}

TEST(RemovalTest, TakesEachAlikeAndLeavesTheOthersAsTheyWere) {
  constexpr int kTrials = 4000;
  Rules rules = DefaultRules();
  rules.memory_days = 1;
  // Five of each species. A creature's x and its memories tell its first place.
  World start;
  for (uint32_t place = 0; place < 20; ++place) {
    start.creatures.push_back({{static_cast<float>(place), 0}, 1, place % 4});
    start.avoids_until.insert(start.avoids_until.end(), 4, place);
  }
  const std::vector<Removal> removals = {{2, 0}, {0, kWholeShare / 4}, {}, {1, kWholeShare / 2}};
  const std::vector<double> chances = {0.4, 0.25, 0, 0.7};

  std::vector<double> times(20);
  for (uint64_t trial = 0; trial < kTrials; ++trial) {
    World world = start;
    world.seed = {9, trial};
    const std::vector<int32_t> places = RemoveCreatures(rules, removals, 1, world);
    std::vector<double> by_species(4);
    World expected = start;
    for (const int32_t place : places) {
      ++times[place];
      ++by_species[place % 4];
      std::erase(expected.creatures, start.creatures[place]);
      std::erase(expected.avoids_until, place);
    }
    ASSERT_TRUE(world.creatures == expected.creatures);
    ASSERT_EQ(world.avoids_until, expected.avoids_until);
    for (int i = 0; i < 4; ++i) ASSERT_LT(std::abs(by_species[i] - 5 * chances[i]), 0.99);
  }
  for (int place = 0; place < 20; ++place) {
    const double chance = chances[place % 4];
    EXPECT_NEAR(times[place] / kTrials, chance, 4 * std::sqrt(chance * (1 - chance) / kTrials));
  }
}

}  // namespace
}  // namespace deme::ecosystem
