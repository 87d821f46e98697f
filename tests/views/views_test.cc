#include <gif_lib.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <thread>

#include "absl/strings/str_format.h"
#include "coordinator/dashboard/answer_cache.h"
#include "core/experiment/reader.h"
#include "core/math/random.h"
#include "core/model/registry.h"
#include "core/models/creatures/film/trial_film.h"
#include "core/models/creatures/results/champions.h"
#include "core/models/creatures/results/trial_views.h"
#include "core/optimize/problem.h"
#include "core/results/rounding.h"
#include "core/search/real_search.h"
#include "core/views/cluster_views.h"
#include "core/views/curve_table.h"
#include "core/views/failures.h"
#include "core/views/job_views.h"
#include "core/views/limits.h"
#include "core/views/report.h"
#include "core/views/table_sinks.h"
#include "web/assets.h"

namespace deme::views {
namespace {

// An experiment computed here, in blocks of one run.
class Job final : public StretchSource {
 public:
  // Runs stop before `end_step`, if that comes before their end.
  explicit Job(const std::string& text, int64_t end_step = 1'000'000)
      : design(*ReadExperiment(text)), views(JobViews::Of(design, *this)) {
    for (int64_t condition = 0; condition < design.conditions(); ++condition) {
      v1::Task task;
      v1::BlockTask& block = *task.mutable_block();
      *block.mutable_model() = *design.Settings(condition);
      *block.mutable_record() = design.experiment().record();
      block.set_seed(design.experiment().seed());
      const RunShape shape = (*SimulatorFor(block.model()))->Shape(block.model(), block.record());
      block.set_end_step(std::min(end_step, shape.last_step + 1));
      block.mutable_block()->set_condition(condition);
      block.mutable_block()->set_runs(1);
      for (int64_t run = 0; end_step > 0 && run < design.Replicates(condition); ++run) {
        block.mutable_block()->set_first_replicate(run);
        Watch watch;
        stretches_.push_back(Execute(task, watch)->stretch());
      }
    }
  }

  absl::Status Scan(const ScanOptions& options, const Visitor& visit) const override {
    for (const v1::Stretch& stretch : stretches_) {
      const v1::Block& block = stretch.block();
      if (block.condition() >= options.first_condition &&
          block.condition() < options.end_condition &&
          block.first_replicate() >= options.first_replicate &&
          block.first_replicate() < options.end_replicate) {
        DEME_RETURN_IF_ERROR(visit(stretch));
      }
    }
    return absl::OkStatus();
  }

  Json Get(const std::string& path, const Query& query = {}) {
    const absl::StatusOr<std::string> text = views->Get(path, query);
    EXPECT_TRUE(text.ok()) << text.status();
    return Json::parse(text.value_or("null"));
  }

  Design design;
  std::unique_ptr<JobViews> views;

 private:
  std::vector<v1::Stretch> stretches_;
};

TEST(Thinned, KeepsEvenlySpacedItemsAndBothEnds) {
  for (int count = 1; count < 300; ++count) {
    Thinned<int> thinned(10);
    for (int i = 0; i < count; ++i) thinned.Add(i);
    const std::vector<int> items = thinned.EndingOn(count - 1);
    ASSERT_LE(items.size(), 11u);
    ASSERT_GE(std::ssize(items), std::min(count, 6));
    EXPECT_EQ(items.front(), 0);
    EXPECT_EQ(items.back(), count - 1);
    for (int i = 1; i + 1 < std::ssize(items); ++i) EXPECT_EQ(items[i], i * items[1]);
  }
}

TEST(Views, ThinALongRunAndGiveItsEndInFull) {
  Job job("evolution: {population: 3, generations: 1500, settle_time: 0, trial_time: 0.1}");
  const Json view = job.Get("conditions/0");
  EXPECT_LE(view["summary"]["rows"].size(), kMaxCurveSteps + 1);
  EXPECT_EQ(view["summary"]["rows"].back()[0], 1500);
  EXPECT_EQ(view["recent"]["rows"].size(), 501u);
  EXPECT_EQ(view["recent"]["rows"].front()[0], 1000);
}

TEST(CurveTable, KeepsEachSeriesExtremesAndTheTargetsSteps) {
  const Design design =
      *ReadExperiment(R"({ecosystem: {days: 9000}, target: "day,seeker\n1234,1\n7777,2\n"})");
  CurveTable table(design);
  ASSERT_TRUE(table.Begin({"condition", "day", "species", "mean"}).ok());
  Random random({.seed = 1}, 0);
  std::map<std::string, std::set<int64_t>> wanted = {{"a", {0, 1234, 7777, 9000, 333, 5001}},
                                                     {"b", {0, 1234, 7777, 9000, 777, 8191}}};
  for (int64_t day = 0; day <= 9000; ++day) {
    const double peak = day == 333 ? 9 : (day == 5001 ? -9 : random.Uniform());
    const double dip = day == 777 ? -9 : (day == 8191 ? 9 : random.Uniform());
    ASSERT_TRUE(table.Add(std::array<results::Cell, 4>{int64_t{0}, day, "a", peak}).ok());
    ASSERT_TRUE(table.Add(std::array<results::Cell, 4>{int64_t{0}, day, "b", dip}).ok());
  }
  const Json rows = table.Finish()["rows"];
  EXPECT_LE(rows.size(), 2 * kMaxCurveSteps);
  for (const Json& row : rows) wanted[row[1]].erase(row[0].get<int64_t>());
  EXPECT_TRUE(wanted["a"].empty() && wanted["b"].empty());
}

TEST(CurveTable, StaysSmallUnderALongTarget) {
  constexpr int64_t kSteps = 9000;
  std::string target = "step,seeker\n";
  for (int64_t step = 0; step < kSteps; ++step) absl::StrAppend(&target, step, ",1\n");
  const auto rows_of = [&](Json experiment) {
    experiment["target"] = target;
    CurveTable table(*ReadExperiment(experiment.dump()));
    EXPECT_TRUE(table.Begin({"condition", "step", "series", "mean"}).ok());
    for (int64_t step = 0; step < kSteps; ++step)
      EXPECT_TRUE(table.Add(std::array<results::Cell, 4>{int64_t{0}, step, "seeker", 1.0}).ok());
    return table.Finish()["rows"].size();
  };
  EXPECT_LE(rows_of({{"program", {{"command", {"true"}}}}}), kMaxCurveSteps);
  EXPECT_LE(rows_of({{"ecosystem", {{"days", kSteps}}}}), 2 * kMaxCurveSteps);
}

TEST(Causes, AreCountedWhateverTheirWorkerAndIfManyWhateverTheirNumbers) {
  Causes causes;
  causes.Add("gave up; worker ant reported: status 3", 0, 5);
  causes.Add("gave up; worker bee reported: status 3", 2, 0);
  causes.Add("gave up; worker ant reported: status 4", 2, 1);
  EXPECT_EQ(causes.List().size(), 2u);
  EXPECT_EQ(causes.List()[0]["conditions"], Json({0, 2}));
  for (int i = 0; i < 1000; ++i) causes.Add(absl::StrCat("no root at ", i * -0.37), 3, i);
  EXPECT_EQ(causes.List().size(), 2u);
  EXPECT_EQ(causes.List()[0]["count"], 1000);
  for (int i = 1; i <= 100; ++i) causes.Add(std::string(i, 'x'), 4, i);
  int64_t total = 0;
  for (const Json& cause : causes.List()) total += cause["count"].get<int64_t>();
  EXPECT_EQ(total, 1103);
  EXPECT_EQ(causes.List().size(), kMaxCauses + 1);
}

TEST(Views, NeedOnlyTheCourseOfTheFirstOfTheBestCandidates) {
  // All tie on day 0, which comes before any meal.
  for (const int day : {0, 4}) {
    const Design design = *ReadExperiment(absl::StrFormat(
        R"({ecosystem: {days: 4}, target: "day,total_population\n%d,1000\n", optimize:
            {minimize: target_error, population: 6, factors: {ecosystem.food: [20, 300]}}})",
        day));
    const std::vector<std::string> genomes = {search::Packed(std::vector{0.0}),
                                              search::Packed(std::vector{1.0})};
    const std::vector<population::Candidate> candidates = {
        {.genome = genomes[0]}, {.genome = genomes[1]}, {.genome = genomes[1]}};
    const v1::Model settings = *design.Settings(0);
    Watch watch;
    const auto evaluations = optimize::MakeProblem(settings, nullptr)->Evaluate(candidates, watch);
    ASSERT_TRUE(evaluations.ok()) << evaluations.status();
    for (size_t i = 0; i < candidates.size(); ++i)
      EXPECT_EQ((*evaluations)[i].note.size(), i == (day == 0 ? 0u : 1u) ? sizeof(double) : 0) << i;
    EXPECT_EQ(design.model().simulator.Shape(settings, {}).state_bytes, 6 * 8);
  }
}

TEST(Views, GiveTheCourseThatASearchsBestValueIsTheErrorOf) {
  Job job(R"({replicates: 2, ecosystem: {days: 4}, target: "day,swift\n2,20\n4,15\n",
              optimize: {minimize: target_error, population: 6, generations: 3,
                         runs_per_candidate: 2, factors: {ecosystem.food: [20, 300]}}})");
  const Json view = job.Get("conditions/0");
  const Json& rows = view["fit"]["swift"]["rows"];
  ASSERT_EQ(rows.size(), 2u);
  EXPECT_NEAR(std::hypot(rows[0][1].get<double>() - 20, rows[1][1].get<double>() - 15),
              std::sqrt(2) * view["best"]["value"].get<double>(), 1e-9);
}

TEST(Views, KeepTheLoadAndTheGoalInThePicture) {
  for (const std::string task : {"Catcher-v0", "BidirectionalWalker-v0"}) {
    Job job("evolution: {population: 3, generations: 0, checks: false, rules: {steps: 4}, task: " +
            task + "}");
    const Json trial = job.Get("conditions/0/runs/0/creatures/best/trials/0");
    const Json& frame = trial["frames"][0];
    for (size_t y = 1; y < frame["corners"].size(); y += 2)
      EXPECT_LT(frame["corners"][y].get<double>() - frame["level"].get<double>(),
                trial["headroom"]);
    ASSERT_EQ(trial["goals"].size(), task == "Catcher-v0" ? 0 : trial["frames"].size());
    for (const double goal : trial["goals"])
      EXPECT_LT(2 * std::abs(goal - frame["centre"][0].get<double>()), trial["view_width"]);
  }
}

TEST(Rounding, ShowsATenThousandthOfAFactorsRange) {
  EXPECT_EQ(results::RoundedText(2019.3712, 200), "2019.37");
  EXPECT_EQ(results::RoundedText(1.000421234, 0.002), "1.0004212");
  EXPECT_EQ(results::RoundedText(0.00123456, 1000), "0.001235");
  EXPECT_EQ(results::RoundedText(2019.3712, 0), "2019");
}

TEST(Views, ShowARunThatIsPartWay) {
  Job job("evolution: {population: 16, generations: 100}", 4);
  EXPECT_EQ(job.Get("conditions/0")["summary"]["rows"].size(), 4u);
  const Json best = job.Get("conditions/0/runs/0")["best"];
  EXPECT_FALSE(best.contains("fine_fitness"));
  const Json trial = job.Get("conditions/0/runs/0/creatures/best/trials/0");
  EXPECT_EQ(trial["frames"].back()["distance"], best["fitness"]);
}

TEST(Views, OpenOnAMeasureOfASpeciesThatIsThere) {
  const auto opening = [](const std::string& text) {
    return Job(text, 0).Get("experiment")["opening_measure"];
  };
  EXPECT_EQ(opening("ecosystem: {population: {titan: 5}}"), "final_titan");
  EXPECT_EQ(opening("ecosystem: {population: {seeker: 0}}"), "total_population");
  EXPECT_EQ(opening("{ecosystem: {population: {seeker: 0}}, sweep: {population.swift: [0, 3]}}"),
            "final_swift");
  EXPECT_EQ(opening("evolution: {}"), "best_fitness");
}

TEST(Views, GiveNumbersThatCanBeRoundedAgain) {
  EXPECT_EQ(ToSignificant(12.34449), 12.344);
  Random random({.seed = 1}, 0);
  for (int i = 0; i < 20'000; ++i) {
    const double value = (random.Uniform() - 0.5) * std::pow(10, random.Below(8)) / 1000;
    for (int decimals = 0; decimals < 4; ++decimals) {
      ASSERT_EQ(absl::StrFormat("%.*e", decimals, ToSignificant(value)),
                absl::StrFormat("%.*e", decimals, value));
    }
  }
}

TEST(Views, PageRuns) {
  Job job("{replicates: 30, ecosystem: {days: 1}}");
  EXPECT_EQ(job.Get("conditions/0/runs")["rows"].size(), 24u);
  const Json rows = job.Get("conditions/0/runs", {{"first", "24"}})["rows"];
  EXPECT_EQ(rows.size(), 6u);
  EXPECT_EQ(rows[0][0], 24);
}

TEST(Views, RefuseWhatDoesNotExist) {
  for (const char* text : {"ecosystem: {days: 2}", "evolution: {population: 8, generations: 1}"}) {
    Job job(text);
    for (const char* path :
         {"", "conditions/", "conditions/1", "conditions/-1", "conditions/0/x", "measures/x",
          "sensitivity", "conditions/0/runs/1", "conditions/0/runs/0/days/0",
          "conditions/0/runs/0/days/3", "conditions/0/runs/0/creatures",
          "conditions/0/runs/0/creatures/x", "conditions/0/runs/0/creatures/best/trials/1"}) {
      EXPECT_TRUE(absl::IsNotFound(job.views->Get(path).status())) << text << " " << path;
    }
  }
}

TEST(Days, AreTheSameHoweverTheyAreReached) {
  const std::string days = "conditions/0/runs/0/days/";
  Job walked("ecosystem: {days: 6}", 0);
  for (const char* day : {"1", "2", "6", "3"}) walked.Get(days + day);
  walked.Get(days + "3", {{"add", "2:food:50"}});
  EXPECT_EQ(walked.Get(days + "4"), Job("ecosystem: {days: 6}", 0).Get(days + "4"));
}

TEST(Days, CountFoodEatenAgainstTheDaysSoFar) {
  Job job("ecosystem: {days: 100, food: 4, population: {seeker: 1}}", 0);
  EXPECT_EQ(job.Get("conditions/0/runs/0/days/1")["measures_after"]["food_share"], 0.25);
}

TEST(Days, AreBoundedInCost) {
  Job far("ecosystem: {days: 400, food: 15000, population: {seeker: 0}}", 0);
  EXPECT_LT(far.Get("conditions/0/runs/0/days/400").at("reached"), 400);
  EXPECT_EQ(far.Get("conditions/0/runs/0/days/400")["day"], 400);

  Job crowded("ecosystem: {population: {seeker: 1000000}}", 0);
  EXPECT_TRUE(absl::IsOutOfRange(crowded.views->Get("conditions/0/runs/0/days/1").status()));
  for (const char* add : {"1", "0:0:1", "401:0:1", "1:4:1", "1:-1:1", "1:food:999999"}) {
    const absl::Status status =
        far.views->Get("conditions/0/runs/0/days/1", {{"add", add}}).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << add;
  }
}

TEST(Report, IsSmallAndDoesNotDependOnTime) {
  Job job("{ecosystem: {days: 200}, sweep: {ecosystem.food: {from: 80, to: 140, step: 1}}}");
  v1::JobStatus status;
  const std::string report = *ReportHtml(web::ReportPage(), job.design, status, job);
  EXPECT_LT(report.size(), 5'000'000u);
  const size_t start = report.find("{\"server\":");
  const Json answers = Json::parse(report.substr(start, report.find("</script", start) - start));
  const int held = answers.at("jobs/1/contents").at("conditions");
  EXPECT_TRUE(answers.contains(absl::StrCat("jobs/1/conditions/", held - 1)));
  EXPECT_FALSE(answers.contains(absl::StrCat("jobs/1/conditions/", held)));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, absl::StrCat("the first ", held, " of 61 conditions"),
                      answers["jobs/1/contents"]["note"].get<std::string>());
  status.set_id(9);
  status.set_running_seconds(3);
  EXPECT_TRUE(report == *ReportHtml(web::ReportPage(), job.design, status, job));
}

TEST(Submission, RefusesWhatIsNotOne) {
  for (const std::string& body :
       {std::string(), std::string("[]"), std::string(R"({"experiment": 1})"),
        std::string(100'000, '[') + std::string(100'000, ']'),
        std::string(R"({"experiment": "evolution: {start_from: a}", "files": 3})")}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ReadSubmission(body).status()));
  }
}

TEST(AnswerCache, MakesAnAnswerOnceForAllWhoAsk) {
  using Life = dashboard::AnswerCache::Life;
  dashboard::AnswerCache cache;
  std::atomic<int> made = 0;
  const auto make = [&] { return std::to_string(++made); };
  {
    std::vector<std::jthread> browsers;
    for (int i = 0; i < 8; ++i) {
      browsers.emplace_back([&] { EXPECT_EQ(*cache.Get("a", Life::kLasting, make), "1"); });
    }
  }
  EXPECT_EQ(*cache.Get("b", Life::kNone, make), "2");
  EXPECT_EQ(*cache.Get("b", Life::kNone, make), "3");
  const auto huge = [] { return std::string(dashboard::AnswerCache::kMaxBytes, ' '); };
  EXPECT_TRUE(cache.Get("c", Life::kLasting, huge).ok());
  EXPECT_EQ(*cache.Get("a", Life::kLasting, make), "4");
}

int TakeBytes(GifFileType* gif, GifByteType* bytes, int count) {
  auto& rest = *static_cast<std::string_view*>(gif->UserData);
  const size_t taken = rest.copy(reinterpret_cast<char*>(bytes), count);
  rest.remove_prefix(taken);
  return static_cast<int>(taken);
}

TEST(Film, IsAGifThatLastsAsLongAsTheTrial) {
  Job job("evolution: {population: 16, generations: 0, trial_time: 1, terrain: {kind: slope}}");
  const v1::Creature creature = *CreatureNamed(*FindRun(job.design, job, 0, 0), {}, "best");
  const evolution::Replay replay =
      *ReplayCreature(job.design.Settings(0)->evolution(), creature, 0);
  const std::string bytes = *film::TrialGif(replay, 200);

  std::string_view rest = bytes;
  GifFileType* gif = DGifOpen(&rest, TakeBytes, nullptr);
  ASSERT_TRUE(gif != nullptr && DGifSlurp(gif) == GIF_OK);
  ASSERT_EQ(gif->ImageCount, 61);
  int hundredths = 0;
  for (int frame = 0; frame < 60; ++frame) {
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(gif, frame, &control);
    hundredths += control.DelayTime;
  }
  EXPECT_EQ(hundredths, 200);
  EXPECT_NE(std::memcmp(gif->SavedImages[40].RasterBits, gif->SavedImages[50].RasterBits, 16'000),
            0);
  DGifCloseFile(gif, nullptr);
}

}  // namespace
}  // namespace deme::views
