// Whatever results leave out, they say so.

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "core/results/compare.h"
#include "tests/results/stored_job.h"

namespace deme::results {
namespace {

using Values = std::vector<double>;

std::string NotesOf(const StoredJob& job) { return absl::StrJoin(job.Summarise().notes, "\n"); }

void DropConditions(StoredJob& job, const std::set<int64_t>& conditions) {
  std::erase_if(job.stretches(), [&](const v1::Stretch& stretch) {
    return conditions.contains(stretch.block().condition());
  });
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(Omissions, ConditionsWithoutResultsAreListed) {
  StoredJob job("{replicates: 2, ecosystem: {days: 1}, sweep: {ecosystem.food: [5, 6, 7, 8, 9]}}");
  DropConditions(job, {0, 2, 4});
  const std::vector<TextRow> rows = job.Rows("conditions");
  EXPECT_EQ(Numbers(rows, "ecosystem.food"), (Values{5, 6, 7, 8, 9}));
  EXPECT_EQ(Numbers(rows, "replicates"), Values(5, 2));
  EXPECT_EQ(Numbers(rows, "done"), (Values{0, 2, 0, 2, 0}));
  EXPECT_EQ(Numbers(job.Rows("conditions", {}, {.version = 1}), "condition"), (Values{1, 3}));
}

TEST(Omissions, SensitivitySaysWhichSamplesItDropped) {
  StoredJob job(R"(
ecosystem: {days: 20, population: {seeker: 10}, heredity: {speed_step: 0.5}}
sample:
  method: sobol
  size: 16
  measure: mean_speed_seeker
  factors: {ecosystem.food: {from: 0, to: 6}, ecosystem.meal_time: {from: 0, to: 1}}
)");
  DropConditions(job, {63});
  std::set<int> undefined;
  for (const TextRow& run : job.Rows("runs", {{"final_seeker", "0"}})) {
    undefined.insert(std::stoi(run.at("condition")) / 4);
  }
  undefined.erase(15);
  ASSERT_FALSE(undefined.empty());
  const size_t used = 15 - undefined.size();
  EXPECT_EQ(Numbers(job.Rows("sensitivity"), "n"), Values(2, used));
  EXPECT_HAS(NotesOf(job),
             absl::StrCat("use ", used, " of 16 samples. Dropped: ", undefined.size(),
                          " with a point at which no run has mean_speed_seeker, and 1 with "
                          "unfinished or failed runs."));
}

TEST(Omissions, SensitivitySaysWhenNothingVaries) {
  const StoredJob job(R"(
ecosystem: {days: 0}
sample: {method: morris, size: 2, measure: final_seeker, factors: {ecosystem.food: {from: 0, to: 6}}}
)");
  EXPECT_EQ(NotesOf(job),
            "final_seeker is the same at every point, so no factor has an effect on it.");
}

TEST(Omissions, CompareSaysWhichRunsItDropped) {
  const StoredJob job(R"(
ecosystem: {days: 20, population: {seeker: 2}, lone_score: 0.48, heredity: {speed_step: 0.5}}
conditions: [{name: a, replicates: 23}, {name: b, replicates: 20, ecosystem.food: 50}]
)");
  std::set<int> undefined;
  for (const TextRow& run : job.Rows("runs", {{"final_seeker", "0"}})) {
    if (const int replicate = std::stoi(run.at("replicate")); replicate < 20)
      undefined.insert(replicate);
  }
  ASSERT_FALSE(undefined.empty());
  const auto note = [&](const std::string& measure, bool unpaired) {
    return CompareConditions({job.design(), job}, nullptr,
                             {.measures = {measure}, .unpaired = unpaired})
        ->front()
        .Note();
  };
  EXPECT_EQ(note("mean_speed_seeker", false),
            absl::StrCat("dropped ", undefined.size(),
                         " of 20 pairs, in which a run has no mean_speed_seeker, and 3 of 23 "
                         "baseline runs, which have no finished partner"));
  const size_t extinct = job.Rows("runs", {{"condition", "0"}, {"final_seeker", "0"}}).size();
  EXPECT_HAS(note("mean_speed_seeker", true),
             absl::StrCat("dropped ", extinct, " of 23 baseline runs"));
  EXPECT_EQ(note("final_seeker", true), "");
}

}  // namespace
}  // namespace deme::results
