#include "core/results/tables.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/model/measure.h"
#include "core/model/registry.h"
#include "core/results/compare.h"
#include "core/results/csv.h"
#include "core/results/digest.h"
#include "core/results/selector.h"
#include "tests/results/stored_job.h"

namespace deme::results {
namespace {

using Values = std::vector<double>;

constexpr char kEcosystem[] = R"(
replicates: 12
record: {every: 4}
ecosystem: {days: 14, food: 12, population: {seeker: 6, raider: 6, titan: 3}}
sweep: {ecosystem.heredity.speed_step: [0, 0.5]}
)";

constexpr char kEvolution[] = R"(
replicates: 4
record: {every: 2}
evolution: {population: 8, generations: 5, width: 3, height: 3, settle_time: 0.1, trial_time: 0.5}
sweep: {evolution.algorithm: [ga, map_elites]}
)";

double Sum(const Values& values) { return std::accumulate(values.begin(), values.end(), 0.0); }
double Mean(const Values& values) { return Sum(values) / static_cast<double>(values.size()); }
double Number(const TextRow& row, const std::string& column) { return std::stod(row.at(column)); }

void ExpectStatisticsOf(const Values& values, const TextRow& row, const std::string& prefix = "") {
  ASSERT_EQ(Number(row, prefix + "n"), values.size());
  const double mean = Mean(values);
  EXPECT_NEAR(Number(row, prefix + "mean"), mean, 1e-12);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  EXPECT_NEAR(Number(row, prefix + "sd"), std::sqrt(squares / (values.size() - 1.0)), 1e-12);
}

TEST(Tables, AreTheSameBytesHoweverRunsWereGrouped) {
  for (const char* experiment : {kEcosystem, kEvolution}) {
    const StoredJob plain(experiment);
    ASSERT_EQ(plain.Summarise().digest.size(), 64);
    for (uint64_t grouping = 1; grouping <= 8; ++grouping) {
      const StoredJob grouped(experiment, grouping);
      EXPECT_EQ(grouped.Summarise().digest, plain.Summarise().digest);
      for (const Table& table : TablesOf(plain.design())) {
        ASSERT_EQ(grouped.Csv(table.name), plain.Csv(table.name)) << table.name << " " << grouping;
      }
    }
  }
}

TEST(Tables, OfAnEcosystemSummariseItsSeries) {
  const StoredJob job(kEcosystem, 1);
  const TextRow seekers = {{"condition", "1"}, {"species", "seeker"}};
  EXPECT_EQ(Numbers(job.Rows("summary", seekers), "day"), (Values{0, 4, 8, 12, 14}));
  for (const TextRow& row : job.Rows("summary", {{"day", "14"}})) {
    const std::vector<TextRow> runs = job.Rows(
        "series",
        {{"condition", row.at("condition")}, {"day", "14"}, {"species", row.at("species")}});
    const Values populations = Numbers(runs, "population");
    ExpectStatisticsOf(populations, row);
    // Student's critical value for 11 degrees of freedom.
    EXPECT_NEAR(Number(row, "ci_high") - Number(row, "mean"),
                2.20098516 * Number(row, "sd") / std::sqrt(12), 1e-7);
    EXPECT_DOUBLE_EQ(Number(row, "extinct"), std::ranges::count(populations, 0) / 12.0);
    EXPECT_EQ(populations, Numbers(job.Rows("runs", {{"condition", row.at("condition")}}),
                                   "final_" + row.at("species")));
    const Values speeds = Numbers(runs, "mean_speed");
    ASSERT_EQ(speeds.empty(), row.at("mean_speed").empty());
    if (!speeds.empty()) {
      EXPECT_NEAR(Number(row, "mean_speed"), Mean(speeds), 1e-6);
    }
  }
  EXPECT_EQ(job.Rows("summary", seekers).front().at("mean_speed"), "5");
}

TEST(Tables, GiveRatesThatFollowFromTheSeries) {
  const StoredJob job("ecosystem: {days: 10, food: 20, population: {seeker: 10, raider: 10}}");
  const std::vector<TextRow> days = job.Rows("series", {{"species", "seeker"}});
  const Values populations = Numbers(days, "population");
  const double mornings = Sum(populations) - populations.back();
  const double died = Sum(Numbers(days, "died"));
  double eaten = 0;
  for (int day = 1; day <= 10; ++day) {
    eaten += Number(days[day], "mean_feed_score") * populations[day - 1];
  }
  const auto outcome = [&](const char* measure) {
    return Number(job.Row("outcomes", {{"measure", measure}}), "mean");
  };
  EXPECT_DOUBLE_EQ(outcome("survival_rate_seeker"), 1 - died / mornings);
  EXPECT_DOUBLE_EQ(outcome("birth_rate_seeker"), Sum(Numbers(days, "born")) / mornings);
  EXPECT_DOUBLE_EQ(outcome("lifespan_seeker"), mornings / died);
  EXPECT_NEAR(outcome("food_share_seeker"), eaten / 200, 1e-12);
  EXPECT_NEAR(outcome("food_share"), eaten / 200 + outcome("food_share_raider"), 1e-12);
  EXPECT_EQ(days[0].at("mean_feed_score"), "");
  EXPECT_EQ(job.Row("outcomes", {{"measure", "final_seeker"}}).at("sd"), "");
  EXPECT_TRUE(job.Rows("outcomes", {{"measure", "extinct_titan"}}).empty());
}

TEST(Tables, GiveChancesThatFollowFromTheRuns) {
  const StoredJob job(R"(
replicates: 30
ecosystem: {days: 12, food: 15, population: {seeker: 10}, events: [{day: 3, add: {titan: 2}}]})");
  const std::vector<TextRow> runs = job.Rows("runs");
  std::map<std::string, Values> expected;
  for (const TextRow& run : runs) {
    const double seekers = Number(run, "final_seeker");
    const double titans = Number(run, "final_titan");
    expected["extinct_titan"].push_back(titans == 0);
    expected["established_titan"].push_back(titans > 0);
    expected["coexistence"].push_back(titans > 0 && seekers > 0);
    expected["dominant_seeker"].push_back(seekers > titans);
    expected["total_population"].push_back(seekers + titans);
    EXPECT_EQ(run.at("dominant") == "seeker", seekers > titans);
    EXPECT_EQ(run.at("extinct_day_titan").empty(), titans > 0);
  }
  for (const auto& [measure, values] : expected) {
    ExpectStatisticsOf(values, job.Row("outcomes", {{"measure", measure}}));
  }
  EXPECT_TRUE(job.Rows("outcomes", {{"measure", "established_seeker"}}).empty());

  const Values days = Numbers(runs, "extinct_day_titan");
  ASSERT_TRUE(!days.empty() && days.size() < runs.size());
  for (const TextRow& point : job.Rows("extinction", {{"species", "titan"}})) {
    const auto gone =
        std::ranges::count_if(days, [&](double day) { return day <= Number(point, "day"); });
    EXPECT_DOUBLE_EQ(Number(point, "survival"), (30 - gone) / 30.0);
  }
}

TEST(Tables, CopeWithAllRunsExtinct) {
  const StoredJob job("{replicates: 20, ecosystem: {days: 2, food: 0, population: {seeker: 3}}}");
  EXPECT_TRUE(absl::StrContains(job.Csv("summary"), "\n0,2,seeker,20,0,0,0,0,1\n"));
  EXPECT_NEAR(Number(job.Row("outcomes", {{"measure", "extinct_seeker"}}), "ci_low"),
              1 - 0.161125158, 1e-9);
  EXPECT_EQ(job.Row("outcomes", {{"measure", "extinct_day_seeker"}}).at("median"), "1");
  EXPECT_EQ(job.Row("conditions", {}).at("dominant"), "");
}

TEST(Tables, OfAnEvolutionSummariseItsSeries) {
  const StoredJob job(kEvolution, 1);
  for (const TextRow& row : job.Rows("summary")) {
    const std::vector<TextRow> runs = job.Rows(
        "series", {{"condition", row.at("condition")}, {"generation", row.at("generation")}});
    ExpectStatisticsOf(Numbers(runs, "best_so_far"), row);
    ExpectStatisticsOf(Numbers(runs, "best"), row, "best_");
    ExpectStatisticsOf(Numbers(runs, "mean"), row, "mean_");
    EXPECT_DOUBLE_EQ(Number(row, "invalid_share"),
                     Sum(Numbers(runs, "invalid")) / Sum(Numbers(runs, "evaluations")));
  }
  const std::vector<TextRow> runs = job.Rows("runs");
  EXPECT_EQ(Numbers(runs, "first_fitness"),
            Numbers(job.Rows("series", {{"generation", "0"}}), "best"));
  EXPECT_EQ(Numbers(runs, "best_fitness"),
            Numbers(job.Rows("series", {{"generation", "5"}}), "best_so_far"));
  EXPECT_EQ(runs[0].at("evaluations"), std::to_string(8 + 5 * 6));
  EXPECT_EQ(runs[5].at("champion"), "champions/c1-r1-best.json");
  EXPECT_EQ(Numbers(runs, "fine_fitness").size(), 8);

  const TextRow run = {{"condition", "1"}, {"replicate", "1"}};
  EXPECT_EQ(std::ranges::max(Numbers(job.Rows("archive", run), "fitness")),
            Number(runs[5], "best_fitness"));
  EXPECT_EQ(job.Rows("lineage", run).back().at("body").size(), sizeof("333|333|333") - 1);
  EXPECT_TRUE(job.Rows("archive", {{"condition", "0"}}).empty());
}

TEST(Tables, FlagAChampionThatOwesItsScoreToTheTimeStep) {
  StoredJob job(kEvolution);
  for (v1::Stretch& stretch : job.stretches()) {
    v1::EvolutionRecord::Champion& best =
        *stretch.mutable_evolution()->mutable_runs(0)->mutable_best();
    best.set_fine_fitness(stretch.block().first_replicate() == 2 ? NAN : best.creature().fitness());
  }
  EXPECT_EQ(Numbers(job.Rows("runs"), "step_sensitive"), (Values{0, 0, 1, 0, 0, 0, 1, 0}));
  EXPECT_TRUE(job.Summarise().notes.at(0).ends_with("(step_sensitive): 2"));
}

TEST(Tables, OfAnUnfinishedSearchHaveChampionsThatWereStoredOnce) {
  constexpr char kJob[] = "evolution: {population: 6, generations: 30, trial_time: 1}";
  StoredJob stepwise(kJob);
  stepwise.InterruptInSteps(25);
  const auto holds_best = [](const v1::Stretch& s) { return s.evolution().runs(0).has_best(); };
  ASSERT_FALSE(holds_best(stepwise.stretches().back()));
  StoredJob at_once(kJob);
  at_once.Interrupt(0, 25);
  EXPECT_NE(at_once.Row("runs", {}).at("champion"), "");
  EXPECT_EQ(stepwise.Csv("runs"), at_once.Csv("runs"));
}

TEST(Tables, OfAnUnfinishedJobCountOnlyUnbrokenReplicates) {
  constexpr char kJob[] = "{replicates: $N, record: {every: 4}, ecosystem: {days: 10, food: 30}}";
  StoredJob job(absl::StrReplaceAll(kJob, {{"$N", "8"}}));
  job.Interrupt(3, 7);
  job.Interrupt(4, 0);
  job.Interrupt(6, 0, "crashed");
  job.Interrupt(7, 2, "timed out");

  std::vector<std::string> runs;
  for (TextRow& row : job.Rows("runs")) {
    runs.push_back(row["replicate"] + " " + row["status"] + " " + row["days"] + " " +
                   row["failure"]);
  }
  EXPECT_EQ(runs,
            (std::vector<std::string>{"0 done 10 ", "1 done 10 ", "2 done 10 ", "3 partial 6 ",
                                      "5 done 10 ", "6 failed  crashed", "7 failed 1 timed out"}));
  EXPECT_EQ(job.Csv("summary"), StoredJob(absl::StrReplaceAll(kJob, {{"$N", "3"}})).Csv("summary"));
  EXPECT_TRUE(absl::StrContains(job.Csv("conditions"), "\n0,8,3,4,1,2,"));
  EXPECT_EQ(Numbers(job.Rows("series", {{"replicate", "3"}, {"species", "titan"}}), "day"),
            (Values{0, 4, 6}));
  EXPECT_EQ(Numbers(job.Rows("summary", {{"species", "titan"}}, {.live = true}), "n"),
            (Values{6, 5, 4, 4}));
  EXPECT_EQ(job.Summarise().digest, "");
  EXPECT_EQ(job.Summarise().notes.at(0), "Condition 0, replicate 6 failed: crashed");
}

TEST(Tables, RefuseStretchesThatDoNotFitTheDesign) {
  const std::vector<void (*)(v1::Stretch&)> damages = {
      [](v1::Stretch& s) { s.mutable_block()->set_condition(7); },
      [](v1::Stretch& s) { s.mutable_block()->set_first_replicate(12); },
      [](v1::Stretch& s) { s.set_first_step(1); }, [](v1::Stretch& s) { s.clear_hashes(); },
      [](v1::Stretch& s) { s.mutable_ecosystem()->clear_sums(); }};
  for (const auto damage : damages) {
    StoredJob job(kEcosystem);
    damage(job.stretches().back());
    EXPECT_TRUE(absl::IsDataLoss(MakeOverview(job.design(), job).status()));
  }
}

TEST(Tables, AndMeasuresAreAllInTheManual) {
  std::stringstream manual;
  manual << std::ifstream("docs/results.md").rdbuf();
  const auto expect_documented = [&](const std::string& name) {
    const std::string general = absl::StrReplaceAll(
        name, {{"_seeker", "_S"}, {"_raider", "_S"}, {"_swift", "_S"}, {"_titan", "_S"}});
    EXPECT_TRUE(absl::StrContains(manual.str(), "`" + general + "`")) << general;
  };
  for (const char* experiment : {kEcosystem, kEvolution}) {
    const StoredJob job(experiment);
    const v1::Model settings = *job.design().Settings(0);
    for (const Measure& measure : ModelOf(settings).measures(settings))
      expect_documented(measure.name);
    for (const Table& table : TablesOf(job.design())) {
      expect_documented(table.name + ".csv");
      const std::vector<TextRow> rows = job.Rows(table.name);
      for (const auto& [column, cell] : rows.at(0)) {
        if (column != job.design().columns().front()) expect_documented(column);
      }
    }
  }
}

TEST(Overview, ShowsOnlyWhatTellsConditionsApart) {
  const Overview overview = StoredJob(R"(
ecosystem: {days: 1, food: 0, population: {seeker: 4}, events: [{day: 1, add: {titan: 1}}]}
sweep: {ecosystem.species.titan.shares.seeker: {from: 0, to: 1, step: 0.05}})")
                                .Summarise();
  using Texts = std::vector<std::string>;
  EXPECT_EQ(overview.columns, (Texts{"condition", "titan.shares.seeker", "n", "seeker", "titan",
                                     "coexistence", "established"}));
  EXPECT_EQ(overview.rows.at(1), (Texts{"1", "0.05", "1", "0", "0", "0%", "titan 0%"}));
  EXPECT_EQ(overview.notes, Texts{"More conditions, in outcomes.csv: 9"});
}

TEST(Digest, IsTheDocumentedSha256) {
  Digest digest;
  digest.Add(0, 0, "0123456789abcdef");
  digest.Add(12, 345, std::string(16, '\xff'));
  // From sha256sum.
  EXPECT_EQ(*digest.Finish(), "278fe9df02d4a29b624152f1238ff4755b4ba8402dc39f963f2fdc2e4984c52d");
}

TEST(Digest, IgnoresTheNameAndWhatIsRecorded) {
  const auto digest = [](const std::string& keys) {
    return StoredJob("{ecosystem: {days: 5}, " + keys + "}").Summarise().digest;
  };
  EXPECT_EQ(digest("name: a"), digest("name: b, record: {every: 3, series: false}"));
  EXPECT_NE(digest("seed: 1"), digest("seed: 2"));
  EXPECT_NE(digest("replicates: 1"), digest("replicates: 2"));
}

TEST(StopRule, StopsAtTheFirstLookWithANarrowInterval) {
  constexpr char kModel[] = "\necosystem: {days: 2, food: 0, population: {seeker: 3}}";
  const auto job = [&](const char* measure, double half_width, uint64_t grouping) {
    return StoredJob(
        absl::StrCat("replicates: 50\nstop_when: {min_replicates: 5, step: 10, measure: ", measure,
                     ", half_width: ", half_width, "}", kModel),
        grouping);
  };
  // Without variance, Wilson's interval still reaches z^2 / (n + z^2): 0.133 at 25, 0.099 at 35.
  for (uint64_t grouping = 0; grouping < 3; ++grouping) {
    EXPECT_EQ(job("extinct_seeker", 0.1, grouping).Summarise().digest,
              StoredJob(absl::StrCat("replicates: 35", kModel)).Summarise().digest);
  }
  EXPECT_EQ(job("final_seeker", 0.1, 1).Row("conditions", {{"precise", "1"}}).at("n"), "5");
  EXPECT_EQ(job("extinct_seeker", 0.01, 1).Row("conditions", {{"precise", "0"}}).at("n"), "50");
  EXPECT_EQ(job("lifespan_titan", 1, 1).Row("conditions", {}).at("n"), "50");
}

TEST(Sensitivity, FindsTheOneFactorThatMatters) {
  // On day 0, the count of seekers is the first factor itself.
  const auto job = [](const char* method) {
    return StoredJob(absl::StrCat("ecosystem: {days: 0}\nsample: {size: 128, method: ", method, R"(,
  measure: final_seeker, factors: {ecosystem.population.seeker: {from: 0, to: 300},
                                   ecosystem.meal_time: {from: 1, to: 2}}})"));
  };
  const TextRow seekers = {{"factor", "ecosystem.population.seeker"}};
  const TextRow meals = {{"factor", "ecosystem.meal_time"}};
  StoredJob morris = job("morris");
  EXPECT_NEAR(Number(morris.Row("sensitivity", seekers), "mu"), 300, 1e-9);
  EXPECT_NEAR(Number(morris.Row("sensitivity", seekers), "sigma"), 0, 1e-4);
  EXPECT_EQ(morris.Row("sensitivity", meals).at("mu_star"), "0");
  morris.stretches().erase(morris.stretches().begin() + 4);
  EXPECT_EQ(morris.Row("sensitivity", meals).at("n"), "127");

  const StoredJob sobol = job("sobol");
  EXPECT_NEAR(Number(sobol.Row("sensitivity", seekers), "first_order"), 1, 0.1);
  EXPECT_NEAR(Number(sobol.Row("sensitivity", seekers), "total"), 1, 0.1);
  EXPECT_EQ(sobol.Row("sensitivity", meals).at("total"), "0");
}

TEST(Sensitivity, MorrisDividesByTheStepAfterRounding) {
  const StoredJob job(R"(
ecosystem: {days: 0}
sample: {size: 20, method: morris, measure: final_seeker,
         factors: {ecosystem.population.seeker: {from: 0, to: 2}}})");
  EXPECT_EQ(job.Row("sensitivity", {}).at("mu"), "2");
  EXPECT_EQ(job.Row("sensitivity", {}).at("sigma"), "0");
}

TEST(Csv, KeepsTextAsTextAndNumbersAsNumbers) {
  const auto line = [](const std::vector<Cell>& row) {
    std::string text;
    CsvSink sink([&](std::string_view piece) {
      text += piece;
      return absl::OkStatus();
    });
    EXPECT_TRUE(sink.Add(row).ok() && sink.Flush().ok());
    return text;
  };
  EXPECT_EQ(line({"=1+1", "+1", "-x", "@a", " =b", "-1+2", "-inf", "a=b"}),
            "'=1+1,'+1,'-x,'@a,' =b,'-1+2,'-inf,a=b\n");
  EXPECT_EQ(line({int64_t{-3}, -0.1, Cell(), "-1e-3", 1.0 / 3}),
            "-3,-0.1,,-1e-3,0.3333333333333333\n");
  EXPECT_EQ(line({"a,b", "\"", "a\nb", "a;=b", "=a,b"}),
            "\"a,b\",\"\"\"\",\"a\nb\",\"a;=b\",\"'=a,b\"\n");
  EXPECT_EQ(line({std::string(1 << 20, '"')}).size(), (2 << 20) + 3);

  EXPECT_EQ(CellOf("-0.25"), Cell(-0.25));
  EXPECT_EQ(CellOf("100000"), Cell(int64_t{100000}));
  for (const std::string name : {"007", "1.10", "inf", "nan", "5a"})
    EXPECT_EQ(CellOf(name), Cell(name));
}

constexpr char kGrid[] = R"(
replicates: 6
ecosystem: {days: 4, population: {seeker: 9, raider: 9}}
sweep: {ecosystem.food: [10, 20, 40], ecosystem.meal_time: [0.5, 2]}
)";

using Pairs = std::vector<std::pair<int64_t, int64_t>>;

absl::StatusOr<std::vector<ComparisonRow>> CompareJobs(const CompareRequest& request,
                                                       const StoredJob& first,
                                                       const StoredJob* second = nullptr) {
  if (second == nullptr) return CompareConditions({first.design(), first}, nullptr, request);
  const JobResults other{second->design(), *second};
  return CompareConditions({first.design(), first}, &other, request);
}

Pairs PairsOf(CompareRequest request, const StoredJob& first, const StoredJob* second = nullptr) {
  request.measures = {"coexistence"};
  const std::vector<ComparisonRow> rows = CompareJobs(request, first, second).value();
  Pairs pairs;
  for (const ComparisonRow& row : rows) pairs.emplace_back(row.baseline, row.condition);
  return pairs;
}

TEST(CompareConditions, PairsRunsByReplicate) {
  const StoredJob job(kGrid, 1);
  const std::vector<ComparisonRow> rows = CompareJobs({.conditions = {"1", "5"}}, job).value();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].measure, "final_raider");
  const auto finals = [&](const char* condition) {
    return Numbers(job.Rows("runs", {{"condition", condition}}), "final_raider");
  };
  const auto baseline = finals("1");
  const auto other = finals("5");
  const stats::ComparisonInput input = {baseline, other, {.paired = true}};
  const stats::Comparison expected = stats::CompareEach({&input, 1}).front();
  EXPECT_EQ(rows[1].comparison.difference, expected.difference);
  EXPECT_EQ(rows[1].comparison.p_value, expected.p_value);
  EXPECT_EQ(std::min(rows[0].holm_p_value, rows[1].holm_p_value),
            2 * std::min(rows[0].comparison.p_value, rows[1].comparison.p_value));
  EXPECT_FALSE(CompareJobs({.unpaired = true}, job)->front().method.paired);
  EXPECT_TRUE(CompareJobs({.measures = {"Extinct_Raider"}}, job)->front().method.chances);
}

TEST(CompareConditions, ChoosesConditions) {
  const StoredJob job(kGrid);
  EXPECT_EQ(PairsOf({}, job), (Pairs{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}));
  EXPECT_EQ(
      PairsOf({.baseline = "food=20, meal_time=.50", .conditions = {"ecosystem.food=4e1"}}, job),
      (Pairs{{2, 4}, {2, 5}}));
  EXPECT_EQ(PairsOf({.conditions = {"meal_time=2"}, .all_pairs = true}, job),
            (Pairs{{1, 3}, {1, 5}, {3, 5}}));
  EXPECT_EQ(ConditionLabel(job.design(), 2), "food=20,meal_time=0.5");

  const StoredJob other(absl::StrReplaceAll(kGrid, {{"[10, 20, 40]", "[40, 80]"}}) + "seed: 2");
  EXPECT_EQ(PairsOf({}, job, &other), (Pairs{{4, 0}, {5, 1}}));
  EXPECT_FALSE(CompareJobs({}, job, &other)->front().method.paired);

  const StoredJob named(R"(
ecosystem: {days: 1}
conditions: [{name: lean, ecosystem.food: 5}, {name: rich, ecosystem.food: 50}])");
  EXPECT_EQ(PairsOf({.baseline = "rich"}, named), (Pairs{{1, 0}}));
  EXPECT_EQ(ConditionLabel(named.design(), 1), "rich");
  EXPECT_FALSE(CompareJobs({}, job, &named).ok());
}

TEST(CompareConditions, SaysWhatIsWrongWithARequest) {
  const StoredJob job(kGrid);
  const auto complaint = [&](const CompareRequest& request) {
    const absl::Status status = CompareJobs(request, job).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    return MessageOf(status);
  };
  EXPECT_TRUE(absl::StrContains(complaint({.measures = {"final"}}), "final_seeker"));
  EXPECT_TRUE(absl::StrContains(complaint({.baseline = "6"}), "from 0 to 5"));
  EXPECT_TRUE(absl::StrContains(complaint({.baseline = "food=10"}), "matches 2"));
  EXPECT_TRUE(absl::StrContains(complaint({.baseline = "days=1"}), "ecosystem.meal_time"));
  EXPECT_TRUE(absl::StrContains(complaint({.conditions = {"0"}}), "only one condition"));
}

}  // namespace
}  // namespace deme::results
