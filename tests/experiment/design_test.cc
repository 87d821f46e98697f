#include <cmath>
#include <set>

#include "absl/strings/str_join.h"
#include "core/experiment/extension.h"
#include "core/experiment/fault.h"
#include "core/experiment/sample_plan.h"
#include "core/math/random.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

// The header, and then a row for each condition.
std::string Table(const Design& design) {
  std::string table = absl::StrJoin(design.columns(), ";");
  for (int64_t i = 0; i < design.conditions(); ++i)
    absl::StrAppend(&table, " / ", absl::StrJoin(design.Cells(i), ";"));
  return table;
}

std::string SettingsText(const Design& design, int64_t condition = 0) {
  return design.Settings(condition)->DebugString();
}

TEST(Sweep, SortsItsKeysAndVariesTheLastFastest) {
  const Design design =
      Read("ecosystem:\nsweep:\n  ecosystem.meal_time: [2, 0.50]\n  ecosystem.food: [1e2, 50]");
  EXPECT_EQ(Table(design), "ecosystem.food;ecosystem.meal_time / 100;2 / 100;0.5 / 50;2 / 50;0.5");
  EXPECT_EQ(ExperimentJson(design.experiment()),
            Canonical("ecosystem:\nsweep: {Ecosystem: {food: [100, 50], meal_time: [2, .5]}}"));
  EXPECT_EQ(design.Settings(4).status().code(), absl::StatusCode::kOutOfRange);
}

TEST(Sweep, StepsExactly) {
  EXPECT_EQ(Table(Read("ecosystem:\nsweep.meal_time: {from: 0.1, to: 0.3, step: 0.1}")),
            "ecosystem.meal_time / 0.1 / 0.2 / 0.3");
  EXPECT_EQ(Table(Read("ecosystem:\nsweep.food: {from: 2e5, to: 1, step: -1e5}")),
            "ecosystem.food / 200000 / 100000");
  EXPECT_EQ(
      Table(Read(
          "evolution.terrain: slope\nsweep.terrain.gradient: {from: -0.5, to: 0.5, step: 0.5}")),
      "evolution.terrain.gradient / -0.5 / 0 / 0.5");
  // A quotient of whole numbers is rounded once, as a decimal is when it is read.
  Random random({1, 0}, 0);
  for (int trial = 0; trial < 10; ++trial) {
    const int from = random.Below(5000);
    const int step = 1 + random.Below(300);
    const Design design =
        *TryRead(absl::StrCat("ecosystem:\nsweep.meal_time: {from: ", from,
                              "e-3, to: ", from + 20 * step, "e-3, step: ", step, "e-3}"));
    ASSERT_EQ(design.conditions(), 21);
    for (int i = 0; i <= 20; ++i)
      EXPECT_EQ(design.Settings(i)->ecosystem().meal_time(), (from + i * step) / 1000.0);
  }
}

TEST(Sweep, GivesAConditionTheSettingsThatItHasAlone) {
  const Design ecosystem = Read(R"(
ecosystem: {events: [{day: 1}, {day: 2, food: 4}]}
sweep:
  ecosystem.events[1].day: [5, 6]
  ecosystem.heredity: [{speed_step: 1}]
  ecosystem.population: [{seeker: 1}, {titan: 2, raider: 1}]
  ecosystem.population.swift: 7
  ecosystem.species.titan.shares.swift: [0.125])");
  EXPECT_EQ(SettingsText(ecosystem, 3), SettingsText(Read(R"(
ecosystem:
  events: [{day: 1}, {day: 6, food: 4}]
  heredity: {speed_step: 1}
  population: {raider: 1, swift: 7, titan: 2}
  species: {titan: {shares: {swift: 0.125}}})")));
  EXPECT_THAT(ecosystem.Cells(3),
              ElementsAre("6", "{speed_step: 1}", "{raider: 1, titan: 2}", "7", "0.125"));

  const Design evolution = Read(
      "evolution:\nsweep: {terrain: [slope, [bumps, hurdles]], terrain.height: [1], body: [33|44, "
      "b.txt]}",
      {{"b.txt", "333\n101"}});
  EXPECT_EQ(SettingsText(evolution, 3),
            SettingsText(Read("evolution: {body: [333, 101], terrain: [{kind: bumps, height: 1}, "
                              "{kind: hurdles, height: 1}]}")));
  EXPECT_THAT(evolution.Cells(0), ElementsAre("33|44", "slope", "1"));
  EXPECT_THAT(evolution.Cells(3), ElementsAre("b.txt", "[bumps, hurdles]", "1"));
}

TEST(Sweep, ExpandsLazily) {
  const absl::StatusOr<Design> design = TryRead(
      "replicates: 3\necosystem:\nsweep: {days: {from: 1, to: 1e4}, food: {from: 1, to: 1e5}}");
  ASSERT_TRUE(design.ok()) << design.status();
  EXPECT_EQ(design->TotalRuns(), 3'000'000'000);
  EXPECT_LT(design->experiment().ByteSizeLong(), 2000);
  EXPECT_THAT(design->Cells(999'999'998), ElementsAre("10000", "99999"));
}

TEST(Sweep, RefusesWithLineAndCause) {
  const auto sweep = [](const char* axis) { return absl::StrCat("ecosystem:\nsweep:\n  ", axis); };
  ExpectRefusals({
      {sweep("food: {from: 1, to: 5, step: 0}"),
       "e.yaml:3: ecosystem.food: the step must not be zero"},
      {sweep("food: {from: 5, to: 1}"),
       "e.yaml:3: ecosystem.food: steps of 1 never lead from 5 to 1"},
      {sweep("food: {from: 1, to: 5, step: 0.5}"),
       "e.yaml:3: ecosystem.food: the step must be a whole"},
      {sweep("food: {from: 1, to: 5, stpe: 1}"),
       "e.yaml:3: ecosystem.food.stpe: unknown key; did you mean `step`?"},
      {sweep("lone_score: {from: 0, to: 2, step: 1}"),
       "e.yaml:3: ecosystem.lone_score: must be from 0 to 1"},
      {sweep("food:\n    - 1\n    - -2"), "e.yaml:5: ecosystem.food: must be a whole number"},
      {sweep("food: [500, 1,000]"), "e.yaml:3: ecosystem.food: write thousands without a comma"},
      {sweep("food: [5, 5.0]"), "e.yaml:3: ecosystem.food: lists `5` twice"},
      {sweep("food: []"), "e.yaml:3: ecosystem.food: expected a list of values"},
      {sweep("food: [1]\n  ecosystem.food: [2]"), "e.yaml:4: ecosystem.food: duplicate key"},
      {sweep("ecosytem.food: [1]"), "e.yaml:3: ecosytem: unknown key; did you mean `ecosystem`?"},
      {sweep("seed: [1, 2]"), "e.yaml:3: seed: only keys within `ecosystem`"},
      {sweep("species.fox.speed: [1]"), "e.yaml:3: ecosystem.species.fox.speed: unknown species"},
      {sweep("events.day: [1]"), "e.yaml:3: ecosystem.events.day: `events` has no item 0"},
      {sweep("food: {from: 0, to: 1e6}\n  days: {from: 0, to: 1e6}"),
       "e.yaml:2: sweep: the design has more than 1000000000 conditions"},
      {sweep("food: {from: 1, to: 1e6}\n  world_size: {from: 20, to: 900}"),
       "e.yaml:4: ecosystem.world_size: 20 leaves no room"},
  });
  EXPECT_THAT(
      Refusal(sweep("food: [1]\n  world_size:\n    - 50\n    - 5")),
      ::testing::AllOf(
          StartsWith("e.yaml:6: ecosystem.world_size: "),
          HasSubstr("(in condition 1, where ecosystem.food is 1, ecosystem.world_size is 5)")));
}

TEST(Conditions, CombineWithASweep) {
  const Design design = Read(R"(
replicates: 2
condition_replicates: {3: 10}
ecosystem: {food: 80}
conditions:
  - {name: lean, ecosystem: {food: 10}, replicates: 5}
  - {name: slow, ecosystem.species: {swift: {speed: 1}}}
sweep: {days: [1, 2]})");
  EXPECT_EQ(Table(design),
            "condition_name;ecosystem.food;ecosystem.species.swift.speed;ecosystem.days / "
            "lean;10;8;1 / lean;10;8;2 / slow;80;1;1 / slow;80;1;2");
  EXPECT_EQ(design.Replicates(1), 5);
  EXPECT_EQ(design.TotalRuns(), 5 + 5 + 2 + 10);
  EXPECT_EQ(Canonical("ecosystem:\nconditions: {b: {food: 1}, a: }"),
            Canonical("ecosystem:\nconditions: [{name: a}, {food: 1, name: b}]"));
  ExpectRefusals({
      {"ecosystem:\nconditions:\n- name: a\n- name: a",
       "e.yaml:4: conditions: two conditions are named `a`"},
      {"ecosystem:\nconditions: [{food: 1}]\nsweep: {food: [2]}",
       "e.yaml:3: ecosystem.food: only one of"},
      {"ecosystem:\ncondition_replicates: {1: 5}",
       "e.yaml:2: condition_replicates.1: conditions run from 0 to 0"},
  });
}

TEST(Conditions, CountProgressAsAPlainSumDoes) {
  for (const char* text :
       {"sweep.generations: {from: 3, to: 30, step: 4}\nconditions: [{replicates: 7}, {}]",
        "sweep: {generations: [5, 0, 9], elites: [1, 2]}",
        "sweep: {elites: [1, 2]}\nconditions: [{generations: 4}, {}]"}) {
    const Design design =
        Read(absl::StrCat("evolution:\nreplicates: 3\ncondition_replicates: {2: 11}\n", text));
    int64_t total = 0;
    for (int64_t i = 0; i < design.conditions(); ++i)
      total += design.Replicates(i) * design.Settings(i)->evolution().generations();
    EXPECT_EQ(design.TotalProgress(), total) << text;
  }
}

constexpr char kFromCsv[] = "ecosystem:\nconditions: c.csv";

TEST(ConditionsCsv, ReadsAsSpreadsheetsSaveIt) {
  const std::string listed = Canonical(
      "ecosystem:\nconditions: [{name: 'a, \"b\"', food: 2000, meal_time: 1.125}, {name: c, "
      "meal_time: 0.5, replicates: 3}]");
  const std::string plain =
      "name,ecosystem.food,ecosystem.meal_time,replicates\n\"a, "
      "\"\"b\"\"\",2000,1.125,\nc,,0.5,3\n";
  const std::string european =
      "sep=;\r\nName;Food;Meal time;Replicates;\r\n"
      "\"a, \"\"b\"\"\";2 000;1,125;;\r\n;;;;\r\nc;;0,5;3;";
  const std::string tabbed =
      "\treplicates\tmeal_time\tfood\tcondition\tRemarks\n"
      "0\t\t1.125\t2e3\ta, \"b\"\tx\n1\t3.0\t.5\t\t c \t\n";
  const std::string spaced =
      "name, food, meal_time, replicates\n"
      "\"a, \"\"b\"\"\", \"2000\", \"1,125\",\nc,, \"0,5\", 3";
  for (const std::string& csv : std::vector<std::string>{
           plain, "\ufeff" + plain, Utf16(plain, false), "Food, and more\n\n" + plain + ",,,\n \n",
           european, tabbed, spaced}) {
    EXPECT_EQ(Canonical(kFromCsv, {{"c.csv", csv}}), listed) << csv;
  }
  EXPECT_EQ(Read(kFromCsv, {{"c.csv", "population\n\"{seeker: 1, titan: 2}\""}}).Cells(0)[0],
            "{seeker: 1, titan: 2}");
}

TEST(ConditionsCsv, RefusesWhatItCouldMisread) {
  for (const auto& [csv, start] : std::map<std::string, std::string>{
           {"", "c.csv: the file is empty"},
           {"name,food\n", "c.csv: has a header but no conditions"},
           {"name,fod\na,1", "c.csv:1: ecosystem.fod: unknown key; did you mean `food`?"},
           {"food,ecosystem.food\n1,1",
            "c.csv:1: ecosystem.food: heads both column 1 and column 2"},
           {"name,meal_time\na,1,5", "c.csv:2: `5` in column 3 has no heading"},
           {"name,food\na,1\n\nb", "c.csv:4: ecosystem.food: the row ends before"},
           {"name,food\n\"a\nb\",1\nc,#N/A", "c.csv:4: ecosystem.food: expected a number"},
           {"name,food\n\"a,1", "c.csv:2: a quote is never closed"},
           {"name;food\na;2.000",
            "c.csv:2: ecosystem.food: `2.000` could have decimals or thousands"},
           {"name,meal_time\na,\"1,500\"", "c.csv:2: ecosystem.meal_time: `1,500` could have"},
           {"name;meal_time\na;0,5\nb;1.500", "c.csv:3: ecosystem.meal_time: `1.500` could have"},
           {"name,food\na,1\nTotal,1", "c.csv:3: name: this looks like a row of totals"},
           {"name,world_size\na,50\nb,5", "c.csv:3: ecosystem.world_size: 5 leaves no room"},
           {"PK\x03\x04", "c.csv: this is a workbook"}}) {
    EXPECT_THAT(Refusal(kFromCsv, {{"c.csv", csv}}), StartsWith(start));
  }
}

SamplePlan Plan(v1::Sample::Method method, int size, int factors, uint64_t seed = 1) {
  v1::Sample sample;
  sample.set_method(method);
  sample.set_size(size);
  for (int i = 0; i < factors; ++i) sample.add_factors();
  return {sample, seed};
}

TEST(Sample, LatinHypercubeFillsEachStratumOnceWithUnrelatedColumns) {
  for (const int size : {1, 2, 7, 1000}) {
    const SamplePlan plan = Plan(v1::Sample::LATIN_HYPERCUBE, size, 3);
    std::vector<std::set<int>> strata(3);
    double covariance = 0;
    for (int i = 0; i < size; ++i) {
      const std::vector<double> point = plan.Point(i);
      for (int factor = 0; factor < 3; ++factor) strata[factor].insert(point[factor] * size);
      covariance += (point[0] - 0.5) * (point[1] - 0.5) / size;
    }
    for (const std::set<int>& filled : strata) {
      EXPECT_EQ(filled.size(), size);
      EXPECT_EQ(*filled.rbegin(), size - 1);
    }
    EXPECT_LT(std::abs(12 * covariance), 4 / std::sqrt(size));
  }
}

TEST(Sample, MorrisMovesEachFactorOnceByTwoThirds) {
  const SamplePlan plan = Plan(v1::Sample::MORRIS, 40, 3);
  ASSERT_EQ(plan.points(), 160);
  std::set<std::vector<int>> orders;
  for (int first = 0; first < plan.points(); first += 4) {
    std::vector<int> moved;
    for (int step = 1; step <= 3; ++step) {
      for (int factor = 0; factor < 3; ++factor) {
        const double move = plan.Point(first + step)[factor] - plan.Point(first + step - 1)[factor];
        if (move == 0) continue;
        EXPECT_NEAR(std::abs(move), 2.0 / 3, 1e-15);
        moved.push_back(factor);
      }
      ASSERT_EQ(moved.size(), step);
    }
    EXPECT_THAT(moved, ::testing::UnorderedElementsAre(0, 1, 2));
    orders.insert(moved);
  }
  EXPECT_EQ(orders.size(), 6);
}

TEST(Sample, SobolCrossesTwoEvenlySpreadMatrices) {
  const SamplePlan plan = Plan(v1::Sample::SOBOL, 256, 2);
  std::set<std::pair<int, int>> squares;
  std::set<int> strata;
  for (int first = 0; first < plan.points(); first += 4) {
    const std::vector<double> a = plan.Point(first);
    const std::vector<double> b = plan.Point(first + 1);
    EXPECT_THAT(plan.Point(first + 2), ElementsAre(b[0], a[1]));
    EXPECT_THAT(plan.Point(first + 3), ElementsAre(a[0], b[1]));
    squares.emplace(a[0] * 16, a[1] * 16);
    strata.insert(b[1] * 256);
  }
  EXPECT_EQ(squares.size(), 256);
  EXPECT_EQ(strata.size(), 256);
}

// A stored experiment names its sample only by its seed, so these must never change.
TEST(Sample, PointsArePinned) {
  EXPECT_NEAR(Plan(v1::Sample::LATIN_HYPERCUBE, 10, 2).Point(3)[0], 0.128443, 1e-6);
  EXPECT_NEAR(Plan(v1::Sample::LATIN_HYPERCUBE, 10, 2).Point(3)[1], 0.095989, 1e-6);
  EXPECT_THAT(Plan(v1::Sample::MORRIS, 10, 3).Point(6), ElementsAre(2.0 / 3, 0, 0));
  EXPECT_NEAR(Plan(v1::Sample::SOBOL, 1'000'000, 64).Point(65'999'935)[63], 0.620407, 1e-6);
  EXPECT_NE(Plan(v1::Sample::SOBOL, 10, 2, 2).Point(0), Plan(v1::Sample::SOBOL, 10, 2).Point(0));
}

TEST(Sample, ScalesPointsToItsFactors) {
  const Design design = Read(
      "ecosystem:\nsweep: {days: [1, 2]}\nsample: {size: 4, factors: {meal_time: {from: 1, to: 3}, "
      "food: [10, 13]}}");
  EXPECT_THAT(design.columns(),
              ElementsAre("ecosystem.days", "ecosystem.food", "ecosystem.meal_time"));
  std::set<uint32_t> foods;
  for (int i = 0; i < 4; ++i) {
    const v1::Ecosystem settings = design.Settings(4 + i)->ecosystem();
    EXPECT_EQ(settings.days(), 2);
    EXPECT_EQ(settings.meal_time(), 1 + 2 * Plan(v1::Sample::LATIN_HYPERCUBE, 4, 2).Point(i)[1]);
    EXPECT_EQ(std::stod(design.Cells(i)[2]), settings.meal_time());
    foods.insert(settings.food());
  }
  EXPECT_THAT(foods, ElementsAre(10, 11, 12, 13));
  ExpectRefusals({
      {"ecosystem:\nsample: {size: 4}", "e.yaml:2: sample.factors: missing"},
      {"ecosystem:\nsample.factors: {food: [5, 5]}",
       "e.yaml:2: ecosystem.food: `from` must be less"},
      {"ecosystem:\nsample.factors: {mixing: [0, 1]}",
       "e.yaml:2: ecosystem.mixing: expected `spatial`"},
      {"ecosystem:\nsample: {method: sobol, factors.food: [1, 5]}",
       "e.yaml:2: sample.measure: missing"},
      {"ecosystem:\nsample: {levels: 3, factors.food: [1, 5]}",
       "e.yaml:2: sample.levels: must be an even"},
      {"ecosystem:\nsample: {method: morris, measure: coexistence, factors.food: [1, "
       "5]}\nsweep.days: 1",
       "e.yaml:2: sample.method: `morris` and `sobol` cannot be combined"},
  });
}

constexpr char kStudy[] =
    "replicates: 4\nevolution: {generations: 10}\nconditions: [{name: a, replicates: 9}, {name: "
    "b}]\nsweep: {elites: [1, 2]}";

TEST(Extension, RaisesCounts) {
  const v1::Experiment study = Read(kStudy).experiment();
  const auto counts = [](const absl::StatusOr<v1::Experiment>& experiment) {
    const Design design = *Design::Create(*experiment);
    return std::vector{design.Replicates(0), design.Replicates(1), design.Replicates(2),
                       design.Replicates(3)};
  };
  EXPECT_THAT(counts(Extended(study, {.replicates = 6})), ElementsAre(9, 9, 6, 6));
  const absl::StatusOr<v1::Experiment> some =
      Extended(study, {.replicates = 12, .conditions = {3, 0}});
  EXPECT_THAT(counts(some), ElementsAre(12, 9, 4, 12));
  EXPECT_THAT(counts(Extended(*some, {.replicates = 20})), ElementsAre(20, 20, 20, 20));
  EXPECT_EQ(ExperimentJson(*Extended(study, {.last_step = 30})),
            Canonical(kStudy, {}, {"generations=30"}));
  for (const Extension& wrong : std::vector<Extension>{{},
                                                       {.replicates = 3},
                                                       {.replicates = 8, .conditions = {0}},
                                                       {.replicates = 20, .conditions = {4}},
                                                       {.replicates = int64_t{1} << 32},
                                                       {.conditions = {1}},
                                                       {.last_step = 9},
                                                       {.last_step = -1}}) {
    EXPECT_FALSE(Extended(study, wrong).ok());
  }
  EXPECT_THAT(
      MessageOf(Extended(Read("ecosystem:\nsweep.days: [1, 2]").experiment(), {.last_step = 300})
                    .status()),
      HasSubstr("differs between conditions"));
}

TEST(Extension, NamesTheKeyThatPreventsContinuing) {
  const auto key_at_fault = [](const std::vector<std::string>& overrides) {
    return FaultOf(
               CheckContinues(Read(kStudy).experiment(), Read(kStudy, {}, overrides).experiment()))
        .key;
  };
  EXPECT_TRUE(CheckContinues(Read(kStudy).experiment(), Read(kStudy, {},
                                                             {"name=x", "timeout=1m", "priority=2",
                                                              "replicates=5", "generations=11"})
                                                            .experiment())
                  .ok());
  EXPECT_EQ(key_at_fault({"seed=2"}), "seed");
  EXPECT_EQ(key_at_fault({"physics.gravity=1"}), "evolution.physics.gravity");
  EXPECT_EQ(key_at_fault({"body=33333|44444|11111|22222|33333"}), "evolution.body");
  EXPECT_EQ(key_at_fault({"record.every=2"}), "record.every");
  EXPECT_EQ(key_at_fault({"sweep.elites=[1, 3]"}), "sweep.evolution.elites.1");
  EXPECT_EQ(key_at_fault({"generations=9"}), "evolution.generations");
  EXPECT_EQ(key_at_fault({"replicates=3", "condition_replicates.2=4"}), "replicates");
  EXPECT_EQ(key_at_fault({"condition_replicates.1=8"}), "replicates");
}

TEST(Conditions, ShowWhatTheyInheritOfListsAndFiles) {
  const Design design = Read(R"(
evolution: {terrain: gaps, body: "333|404"}
conditions:
  - {name: control}
  - {name: other, evolution: {terrain: bumps, body: "33|44"}})");
  EXPECT_THAT(design.Cells(0),
              ::testing::UnorderedElementsAre("control", "333|404", "[{kind: gaps}]"));
}

}  // namespace
}  // namespace deme::testing
