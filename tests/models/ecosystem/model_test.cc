#include "core/models/ecosystem/model.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "core/models/ecosystem/runs/conversions.h"
#include "core/models/ecosystem/runs/record.h"
#include "core/models/ecosystem/runs/replay.h"
#include "core/models/ecosystem/runs/simulator.h"
#include "core/models/ecosystem/runs/species.h"
#include "google/protobuf/text_format.h"
#include "tests/models/ecosystem/golden.h"

namespace deme {
namespace {

constexpr char kEveryOption[] = R"pb(
  heredity { speed_step: 0.5 }
  movement_cost: 0.001
  memory_days: 3
  events {
    day: 4
    add { name: "titan" value: 7 }
    add_food: 30
  }
  events { day: 9 food: 60 }
)pb";

constexpr char kHarvest[] = R"pb(
  events {
    day: 2
    every: 3
    add { name: "raider" value: 4 }
    remove { name: "seeker" value: 5 }
    remove_share { name: "swift" value: 0.3 }
  }
)pb";

// The default settings with `changes` in text format, for all days of replicates from 0.
v1::BlockTask TaskOf(const std::string& changes, int days, int runs = 1) {
  v1::BlockTask task;
  v1::Ecosystem& settings = *task.mutable_model()->mutable_ecosystem();
  settings = DefaultEcosystem();
  settings.set_days(days);
  EXPECT_TRUE(google::protobuf::TextFormat::MergeFromString(changes, &settings));
  task.set_seed(1);
  task.mutable_block()->set_runs(runs);
  task.set_end_step(days + 1);
  return task;
}

class CountingWatch : public Watch {
 public:
  bool Pulse() override { return pulses_left-- > 0; }
  bool BudgetSpent() override { return looks_left-- <= 0; }
  void AddDone(int64_t amount) override { done += amount; }

  int64_t pulses_left = 1'000'000'000;
  int64_t looks_left = 1'000'000'000;
  int64_t done = 0;
};

v1::TaskResult ResultOf(const v1::BlockTask& task, Watch& watch) {
  v1::TaskResult result = EcosystemSimulator().Advance(task, watch).value();
  EXPECT_EQ(
      MessageOf(EcosystemSimulator().CheckRecord(task.model(), task.record(), result.stretch())),
      "");
  return result;
}

v1::Stretch StretchOf(const v1::BlockTask& task) {
  Watch watch;
  return ResultOf(task, watch).stretch();
}

v1::BlockTask Continuing(v1::BlockTask task, const v1::Stretch& stretch) {
  *task.mutable_block() = stretch.block();
  task.set_first_step(stretch.end_step());
  *task.mutable_states() = stretch.states();
  return task;
}

std::string FaultOf(const std::string& changes) {
  return MessageOf(EcosystemSimulator().Validate(TaskOf(changes, 1).model()));
}

TEST(EcosystemModelTest, TheDefaultsAreThoseOfTheGoldenRun) {
  EXPECT_EQ(Hex(StretchOf(TaskOf("", 200)).hashes()), ecosystem::GoldenRuns()[0].hash);
}

TEST(EcosystemModelTest, ItsProofsHold) {
  for (const Proof& proof : EcosystemModel().proofs()) {
    v1::BlockTask task = TaskOf("", static_cast<int>(proof.settings.ecosystem().days()));
    *task.mutable_model() = proof.settings;
    EXPECT_EQ(Hex(StretchOf(task).hashes()), proof.golden_hash);
  }
}

TEST(EcosystemModelTest, ARunDependsOnItsSeedAndReplicateAlone) {
  const std::string hashes = StretchOf(TaskOf(kEveryOption, 12, 3)).hashes();
  v1::BlockTask task = TaskOf(kEveryOption, 12);
  task.mutable_block()->set_condition(8);
  task.mutable_block()->set_first_replicate(1);
  task.mutable_record()->set_every(5);
  task.mutable_record()->set_series(false);
  EXPECT_EQ(StretchOf(task).hashes(), hashes.substr(16, 16));
  EXPECT_NE(hashes.substr(0, 16), hashes.substr(16, 16));
  task.set_seed(2);
  task.mutable_block()->set_first_replicate(0);
  EXPECT_NE(StretchOf(task).hashes(), hashes.substr(16, 16));
}

TEST(EcosystemModelTest, LaterDaysAndEventsLeaveEarlierDaysAlone) {
  v1::BlockTask longer = TaskOf("events { day: 7 food: 3 add { name: 'swift' value: 9 } }", 50);
  longer.set_end_step(7);
  EXPECT_EQ(StretchOf(longer).SerializeAsString(), StretchOf(TaskOf("", 6)).SerializeAsString());
  longer.set_end_step(8);
  EXPECT_NE(StretchOf(longer).hashes(), StretchOf(TaskOf("", 7)).hashes());
}

TEST(EcosystemModelTest, AnUnusedSpeciesChangesNoHash) {
  for (const std::string mixing : {"mixing: SPATIAL", "mixing: RANDOM"}) {
    v1::BlockTask task = TaskOf(kEveryOption + mixing, 12);
    const std::string before = StretchOf(task).hashes();
    auto& table = *task.mutable_model()->mutable_ecosystem()->mutable_species();
    *table.Add() = table[0];
    table[4].set_name("ghost");
    for (v1::Ecosystem::Species& species : table) species.add_shares()->set_name("ghost");
    std::rotate(table.pointer_begin(), table.pointer_end() - 1, table.pointer_end());
    EXPECT_EQ(StretchOf(task).hashes(), before);
  }
}

TEST(EcosystemModelTest, TheRecordAddsUp) {
  const v1::BlockTask task = TaskOf(kEveryOption, 30, 4);
  const v1::EcosystemRecord record = StretchOf(task).ecosystem();
  const v1::EcosystemRecord::Series& series = record.series();
  const EcosystemLayout layout = {31, 4};
  std::vector<uint64_t> squares(31 * 4);
  std::vector<double> speeds(31 * 4);
  for (int total = 0; total < 16; ++total) {
    const int run = total / 4;
    const int species = total % 4;
    ecosystem::RunTally tally = {.population = 25, .extinct_day = 1};
    for (int day = 1; day <= 30; ++day) {
      const int i = layout.SeriesIndex(run, day, species);
      ASSERT_EQ(series.foragers(i), tally.population + (day == 4 && species == 3 ? 7 : 0));
      tally.population = series.foragers(i) + series.born(i) - series.died(i);
      ASSERT_EQ(series.population(i), tally.population);
      tally.creature_days += series.foragers(i);
      tally.born += series.born(i);
      if (tally.population > 0) tally.extinct_day = day + 1;
      squares[layout.SumsIndex(day, species)] += tally.population * tally.population;
      speeds[layout.SumsIndex(day, species)] += series.mean_speed(i);
    }
    EXPECT_EQ(record.totals().creature_days(total), tally.creature_days);
    EXPECT_EQ(record.totals().born(total), tally.born);
    EXPECT_EQ(record.totals().extinct_day(total), tally.population > 0 ? 0 : tally.extinct_day);
  }
  for (int i = 4; i < 31 * 4; ++i) {
    EXPECT_EQ(record.sums().population_squared(i), squares[i]);
    EXPECT_NEAR(ecosystem::FromFixed(record.sums().mean_speed(i)), speeds[i], 1e-5);
  }
}

// Stops a task at every possible look at the budget, and carries on from there.
void ExpectAnyBudgetToGiveTheSame(const v1::BlockTask& task) {
  const v1::Stretch whole = StretchOf(task);
  for (int looks = 0; looks < 24; ++looks) {
    CountingWatch watch;
    watch.looks_left = looks;
    const v1::TaskResult result = ResultOf(task, watch);
    const v1::Stretch& part = result.stretch();
    const bool finished = part.end_step() == task.end_step();
    ASSERT_GT(part.end_step(), task.first_step());
    EXPECT_EQ(watch.done, finished ? part.block().runs() : 0);
    EXPECT_TRUE(task.first_step() == 0 ? finished || part.block().runs() == 1
                                       : part.block().runs() == task.block().runs());
    const bool has_states = !finished || task.record().series() || task.first_step() > 0;
    EXPECT_EQ(part.states_size(), has_states ? part.block().runs() : 0);

    v1::BlockTask repeat = task;
    *repeat.mutable_block() = part.block();
    repeat.set_end_step(part.end_step());
    Watch unlimited;
    EXPECT_TRUE(ResultOf(repeat, unlimited).SerializeAsString() == result.SerializeAsString());

    const v1::Stretch end = finished ? part : StretchOf(Continuing(task, part));
    EXPECT_EQ(end.hashes(), whole.hashes().substr(0, end.hashes().size()));
    EXPECT_EQ(end.ecosystem().totals().eaten(0), whole.ecosystem().totals().eaten(0));
  }
}

TEST(EcosystemModelTest, ABudgetChangesOnlyWhereAStretchEnds) {
  for (const int every : {1, 4}) {
    v1::BlockTask task = TaskOf(kEveryOption, 10, 5);
    task.mutable_record()->set_every(every);
    task.mutable_record()->set_series(every == 1);
    ExpectAnyBudgetToGiveTheSame(task);
    v1::BlockTask start = task;
    start.set_end_step(3);
    ExpectAnyBudgetToGiveTheSame(Continuing(task, StretchOf(start)));
  }
}

TEST(EcosystemModelTest, ASpentBudgetLeavesOutLaterRuns) {
  CountingWatch watch;
  watch.looks_left = 12;
  const v1::Stretch stretch = ResultOf(TaskOf("", 10, 100), watch).stretch();
  EXPECT_EQ(stretch.end_step(), 11);
  EXPECT_LE(stretch.block().runs(), 3);
}

TEST(EcosystemModelTest, NewcomersThatDieAtOnceDoNotMoveTheDayOfExtinction) {
  const v1::Stretch stretch =
      StretchOf(TaskOf("food: 0 events { day: 6 add { name: 'seeker' value: 2 } }", 10));
  EXPECT_EQ(stretch.ecosystem().totals().extinct_day(0), 1);
}

TEST(EcosystemModelTest, EmptyDaysAreSkippedUntilAnEvent) {
  v1::BlockTask task = TaskOf(
      "food: 0 events { day: 5000001 add { name: 'swift' value: 1 } add_food: 1 }", 10'000'000);
  task.mutable_record()->set_every(1'000'000);
  CountingWatch watch;
  watch.pulses_left = 10;
  const v1::EcosystemRecord::Totals totals = ResultOf(task, watch).stretch().ecosystem().totals();
  EXPECT_EQ(totals.extinct_day(0), 1);
  EXPECT_EQ(totals.extinct_day(2), 5'000'002);
  EXPECT_EQ(totals.creature_days(2), 25 + 1 + 2);

  task.mutable_record()->set_every(1);
  task.set_budget_seconds(1);
  EXPECT_LT(StretchOf(task).ByteSizeLong(), 4 << 20);
  EXPECT_NE(StretchOf(TaskOf("food: 0", 5)).hashes(), StretchOf(TaskOf("food: 0", 6)).hashes());
}

TEST(EcosystemModelTest, ARepeatIsTheSameAsItsDaysListed) {
  for (const std::string mixing : {"mixing: SPATIAL", "mixing: RANDOM"}) {
    v1::BlockTask repeated = TaskOf(kEveryOption + mixing + kHarvest, 20, 2);
    v1::BlockTask listed = repeated;
    repeated.mutable_model()->mutable_ecosystem()->mutable_events(2)->set_until(13);
    auto& events = *listed.mutable_model()->mutable_ecosystem()->mutable_events();
    events[2].clear_every();
    for (const int day : {11, 5, 8}) {
      v1::Ecosystem::Event& again = *events.Add();
      again = events[2];
      again.set_day(day);
    }
    EXPECT_EQ(StretchOf(repeated).SerializeAsString(), StretchOf(listed).SerializeAsString());
  }
}

TEST(EcosystemModelTest, RemovalsGoOnFromAShorterRun) {
  const std::string changes = std::string(kEveryOption) + kHarvest;
  const v1::Stretch whole = StretchOf(TaskOf(changes, 12, 2));
  for (int day = 0; day < 12; ++day) {
    const v1::Stretch rest =
        StretchOf(Continuing(TaskOf(changes, 12, 2), StretchOf(TaskOf(changes, day, 2))));
    EXPECT_EQ(rest.hashes(), whole.hashes());
    EXPECT_EQ(rest.ecosystem().totals().DebugString(), whole.ecosystem().totals().DebugString());
  }
}

TEST(EcosystemModelTest, RemovalComesBeforeArrivalAndCanEndASpecies) {
  const v1::Stretch stretch = StretchOf(TaskOf(R"pb(
                                                 events {
                                                   day: 1
                                                   remove { name: "seeker" value: 1000 }
                                                   remove_share { name: "raider" value: 1 }
                                                   add { name: "raider" value: 3 }
                                                 })pb",
                                               1));
  const v1::EcosystemRecord::Totals& totals = stretch.ecosystem().totals();
  EXPECT_EQ(totals.removed(0), 25);
  EXPECT_EQ(totals.died(0), 0);
  EXPECT_EQ(totals.extinct_day(0), 1);
  EXPECT_EQ(totals.removed(1), 25);
  EXPECT_EQ(totals.creature_days(1), 3);
}

TEST(EcosystemModelTest, RepeatsInAnEmptyWorldCostNothing) {
  v1::BlockTask task = TaskOf(R"pb(
                                food: 0
                                events {
                                  day: 2
                                  every: 1
                                  add_food: 1
                                  remove_share { name: "swift" value: 1 }
                                }
                                events {
                                  day: 5
                                  every: 4000000
                                  add { name: "swift" value: 1 }
                                })pb",
                              10'000'000);
  task.mutable_record()->set_every(1'000'000);
  CountingWatch watch;
  watch.pulses_left = 30;
  const v1::EcosystemRecord::Totals totals = ResultOf(task, watch).stretch().ecosystem().totals();
  // Each of the three eats alone, and is removed with its child on the next morning.
  EXPECT_EQ(totals.removed(2), 6);
  EXPECT_EQ(totals.extinct_day(2), 8'000'006);
}

TEST(EcosystemModelTest, RepeatedEventsKeepTheLimits) {
  const auto five_times = [](const std::string& what) {
    std::string changes = "food: 0";
    for (int i = 1; i <= 5; ++i) {
      absl::StrAppend(&changes, " events { day: ", i, " every: ", 7 - i, " ", what, " }");
    }
    return changes;
  };
  EXPECT_TRUE(FaultOf(five_times("add_food: 900000")).starts_with("ecosystem.events.4.add_food"));

  // They first meet on day 7, so the days before it are passed over.
  const std::string crowds = five_times("add { name: 'swift' value: 900000 }");
  const ecosystem::Rules rules = RulesOf(TaskOf(crowds, 7).model().ecosystem()).value();
  ecosystem::EventEngine engine;
  ecosystem::Simulation simulation(rules, engine);
  ecosystem::World world = simulation.Start({});
  world.day = 6;
  Watch watch;
  EXPECT_EQ(simulation.NextDay(world, watch), ecosystem::DayEnd::kTooManyCreatures);
  EXPECT_EQ(FaultOf(crowds + " events { day: 7 }"),
            "ecosystem.events.5.add: 4500000 creatures are more than the limit of 4000000");
}

TEST(EcosystemModelTest, RefusesAStateOfAnotherRunOrDay) {
  const v1::BlockTask task = Continuing(TaskOf("", 9), StretchOf(TaskOf("", 3, 2)));
  std::vector<v1::BlockTask> wrong(4, task);
  wrong[0].mutable_states()->SwapElements(0, 1);
  wrong[1].set_first_step(5);
  wrong[2].set_seed(2);
  wrong[3].mutable_states()->RemoveLast();
  Watch watch;
  EXPECT_TRUE(EcosystemSimulator().Advance(task, watch).ok());
  for (const v1::BlockTask& one : wrong) {
    EXPECT_TRUE(absl::IsInvalidArgument(EcosystemSimulator().Advance(one, watch).status()));
  }
}

TEST(EcosystemModelTest, StopsWhenCancelled) {
  CountingWatch watch;
  watch.pulses_left = 300;
  EXPECT_TRUE(absl::IsCancelled(EcosystemSimulator().Advance(TaskOf("", 200, 9), watch).status()));
  EXPECT_EQ(watch.pulses_left, -1);
}

TEST(EcosystemModelTest, ARunThatOutgrowsTheLimitFails) {
  std::string changes;
  for (const char* name : {"seeker", "raider", "swift", "titan"}) {
    absl::StrAppend(&changes, "events { day: 2 add { name: '", name, "' value: 1000000 } }");
  }
  Watch watch;
  const v1::Stretch stretch = EcosystemSimulator().Advance(TaskOf(changes, 5, 3), watch)->stretch();
  EXPECT_EQ(stretch.failure(), "on day 2 the population passed the limit of 4000000 creatures");
  EXPECT_EQ(stretch.block().runs(), 1);
  EXPECT_FALSE(stretch.has_ecosystem());
}

TEST(EcosystemModelTest, NamesTheKeyAtFault) {
  EXPECT_EQ(FaultOf(""), "");
  EXPECT_EQ(FaultOf("world_size: 21"), "");
  const std::map<std::string, std::string> keys = {
      {"world_size: 20", "world_size"},
      {"food_margin: 50", "world_size"},
      {"child_margin: 51", "world_size"},
      {"child_min_distance: 9", "child_min_distance"},
      {"heredity { min_speed: 60 }", "heredity.min_speed"},
      {"heredity { speed_step: 1 min_speed: 0.001 } tick_rate: 1000", "heredity.min_speed"},
      {"world_size: 30000 tick_rate: 10000", "species.titan.speed"},
      {"population { name: 'yeti' }", "population.yeti"},
      {"species { name: 'yeti' speed: 1 }", "species.seeker.shares"},
      {"events { food: 1 }", "events.0"},
      {"events { day: 1 add { name: 'yeti' } }", "events.0.add.yeti"},
      {"events { day: 1 food: 1 } events { day: 1 food: 2 }", "events.1.food"},
      {"events { day: 1 remove { name: 'yeti' } }", "events.0.remove.yeti"},
      {"events { day: 1 remove_share { name: 'yeti' } }", "events.0.remove_share.yeti"},
      {"events { day: 1 until: 5 }", "events.0.until"},
      {"events { day: 6 every: 2 until: 5 }", "events.0.until"},
      {"events { day: 901 food: 1 } events { day: 1 every: 9 food: 2 }", "events.1.food"},
      {"events { day: 2 every: 7 food: 1 } events { day: 1 every: 9 food: 2 }", "events.0.food"},
  };
  for (const auto& [changes, key] : keys) {
    EXPECT_TRUE(FaultOf(changes).starts_with("ecosystem." + key + ": ")) << FaultOf(changes);
  }

  v1::Model settings = TaskOf("", 1).model();
  for (const char* name : {"raider", "swift"}) {
    EXPECT_TRUE(EcosystemSimulator().Validate(settings).ok());
    auto* chance = settings.mutable_ecosystem()->mutable_species(0)->add_mutates_to();
    chance->set_name(name);
    chance->set_value(0.6);
  }
  EXPECT_FALSE(EcosystemSimulator().Validate(settings).ok());
}

TEST(EcosystemModelTest, RefusesImpossibleRecords) {
  using Record = v1::EcosystemRecord;
  const v1::BlockTask task = TaskOf(std::string(kEveryOption) + kHarvest, 5, 3);
  const v1::Stretch good = StretchOf(task);
  const std::vector<std::function<void(Record&)>> harms = {
      [](Record& r) { r.mutable_totals()->add_born(1); },
      [](Record& r) { r.mutable_sums()->mutable_sd_speed()->RemoveLast(); },
      [](Record& r) { r.clear_series(); },
      [](Record& r) { r.mutable_totals()->clear_removed(); },
      [](Record& r) { r.mutable_series()->set_removed(5, 5'000'000); },
      [](Record& r) { r.mutable_totals()->set_extinct_day(0, 2); },
      [](Record& r) { r.mutable_totals()->set_population(0, r.totals().population(0) + 1); },
      [](Record& r) { r.mutable_totals()->set_mean_speed(0, NAN); },
      [](Record& r) { r.mutable_sums()->set_runs_at_zero(0, 4); },
      [](Record& r) { r.mutable_sums()->set_population_squared(0, 3 * 25 * 25 - 1); },
      [](Record& r) { r.mutable_series()->set_died(5, 1000); },
  };
  for (const auto& harm : harms) {
    v1::Stretch stretch = good;
    harm(*stretch.mutable_ecosystem());
    EXPECT_FALSE(EcosystemSimulator().CheckRecord(task.model(), task.record(), stretch).ok());
  }
}

TEST(EcosystemModelTest, AMealOfAWholeNumberOfTicksIsNotRoundedUp) {
  // 0.07 * 100 is a little over 7 in binary.
  for (const auto& [meal_time, ticks] : {std::pair{"0.07", 7}, {"0.071", 8}, {"0", 0}}) {
    const v1::BlockTask task = TaskOf(absl::StrCat("tick_rate: 100 meal_time: ", meal_time), 1);
    Watch watch;
    const auto script = EcosystemReplay::Start(task.model().ecosystem(), {})->PlayNextDay(watch);
    const ecosystem::FoodScript& food = script->food.at(script->creatures[0].food);
    EXPECT_EQ(food.gone_tick - script->creatures[food.first_eater].sat_tick, ticks + 1);
  }
}

void ExpectAContinuousWalk(const ecosystem::CreatureScript& creature) {
  ecosystem::Point at = creature.start;
  int32_t tick = 0;
  for (const ecosystem::Leg& leg : creature.legs) {
    ASSERT_TRUE(leg.from == at && leg.start_tick == tick && leg.end_tick > tick);
    at = leg.to;
    tick = leg.end_tick;
  }
  EXPECT_EQ(at, creature.end);
  EXPECT_EQ(creature.sat_tick, creature.food == ecosystem::kNone ? ecosystem::kNone : tick);
}

// `alive` has the place of each creature by its id, before and after the day.
void ExpectAContinuousDay(const ecosystem::DayScript& script,
                          std::map<uint64_t, ecosystem::Point>& alive, std::set<uint64_t>& used) {
  for (const ecosystem::CreatureScript& creature : script.creatures) {
    ExpectAContinuousWalk(creature);
    if (script.day == 1 || creature.birth_day == script.day) {
      EXPECT_TRUE(used.insert(creature.id).second);
    } else {
      EXPECT_EQ(alive.at(creature.id), creature.start);
    }
    alive[creature.id] = creature.end;
    if (!creature.survives) alive.erase(creature.id);
  }
  for (const ecosystem::Birth& birth : script.births) {
    EXPECT_TRUE(used.insert(birth.id).second);
    alive[birth.id] = birth.position;
  }
}

TEST(EcosystemReplayTest, TellsTheSameRunWithStableIdentities) {
  for (const std::string mixing : {"mixing: SPATIAL", "mixing: RANDOM"}) {
    const v1::BlockTask task = TaskOf(kEveryOption + mixing, 12);
    const v1::EcosystemRecord record = StretchOf(task).ecosystem();
    EcosystemReplay replay = EcosystemReplay::Start(task.model().ecosystem(), {1, 0}).value();
    EcosystemReplay skipper = replay;
    Watch watch;
    std::map<uint64_t, ecosystem::Point> alive;
    std::set<uint64_t> used;
    ecosystem::DayScript script;
    uint64_t food = 0;
    for (int day = 1; day <= 12; ++day) {
      script = replay.PlayNextDay(watch).value();
      ExpectAContinuousDay(script, alive, used);
      EXPECT_EQ(alive.size(), replay.population());
      uint64_t feed_score = 0;
      for (const ecosystem::CreatureScript& creature : script.creatures) {
        if (creature.species == 2) feed_score += ecosystem::ToFixed(creature.feed_score);
      }
      EXPECT_EQ(feed_score, record.series().feed_score(4 * day + 2));
      food += script.food.size();
      EXPECT_EQ(replay.rules().calendar.FoodUpTo(day, 100), food);
    }
    EXPECT_EQ(food, 8 * 100 + 30 + 4 * 60);

    CountingWatch brief;
    brief.pulses_left = 7;
    EXPECT_TRUE(absl::IsCancelled(skipper.AdvanceTo(11, brief)));
    EXPECT_TRUE(skipper.AdvanceTo(11, watch).ok());
    EXPECT_TRUE(skipper.PlayNextDay(watch).value() == script);
    EXPECT_TRUE(skipper.totals() == replay.totals());
    EXPECT_TRUE(skipper.hash() == replay.hash());
  }
}

}  // namespace
}  // namespace deme
