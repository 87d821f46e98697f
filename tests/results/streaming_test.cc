#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "core/results/csv.h"
#include "tests/results/stored_job.h"

namespace deme::results {
namespace {

constexpr char kLongEcosystem[] = R"(
replicates: 7
record: {every: 3}
ecosystem: {days: 40, food: 12, population: {seeker: 6, titan: 3}, heredity: {speed_step: 0.5}}
conditions: [{name: ample}, {name: scarce, ecosystem.food: 3}]
)";

constexpr char kLongEvolution[] = R"(
replicates: 4
evolution: {population: 4, generations: 9, width: 3, height: 3, settle_time: 0, trial_time: 0.2}
)";

absl::Status Write(const std::string& table, const Design& design, const StretchSource& source,
                   TableOptions options = {}) {
  CsvSink sink([](std::string_view /*piece*/) { return absl::OkStatus(); });
  return WriteTable(table, design, source, sink, options);
}

TEST(Streaming, GivesTheSameRowsHoweverFewAreHeld) {
  for (const char* experiment : {kLongEcosystem, kLongEvolution}) {
    const StoredJob whole(experiment);
    for (uint64_t grouping = 1; grouping <= 4; ++grouping) {
      const StoredJob grouped(experiment, grouping);
      for (const int64_t held_rows : {0, 2, 9}) {
        for (const char* table : {"series", "summary"}) {
          ASSERT_EQ(grouped.Csv(table, {.held_rows = held_rows}), whole.Csv(table))
              << table << " " << grouping << " " << held_rows;
        }
      }
    }
  }
}

TEST(Streaming, PicksRowsOfTheWholeSummary) {
  const StoredJob job(kLongEcosystem, 3);
  const TextRow curve = {{"condition", "1"}, {"species", "seeker"}};
  const std::vector<TextRow> all = job.Rows("summary", curve);
  ASSERT_EQ(all.size(), 15);
  EXPECT_EQ(job.Rows("summary", curve, {.most_steps = 5}),
            (std::vector{all[0], all[4], all[8], all[12], all[14]}));
  // Days 36, 39 and 40.
  EXPECT_EQ(job.Rows("summary", curve, {.recent_steps = 5}),
            (std::vector{all[12], all[13], all[14]}));
}

TEST(Streaming, NeedsATemporaryFileOnlyForWhatItCannotHold) {
  const StoredJob job(kLongEvolution, 1);
  const char* usual = std::getenv("TMPDIR");
  const std::string restored = usual == nullptr ? "/tmp" : usual;
  setenv("TMPDIR", "/no/such/folder", 1);
  const absl::Status held = Write("series", job.design(), job);
  const absl::Status spilled = Write("series", job.design(), job, {.held_rows = 0});
  setenv("TMPDIR", restored.c_str(), 1);
  EXPECT_EQ(held, absl::OkStatus());
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "set TMPDIR", MessageOf(spilled));
}

// Loses each run's first stretch after one scan, as when a worker's results are taken back.
class Retracting final : public StretchSource {
 public:
  explicit Retracting(const StretchSource& source) : source_(source) {}

  absl::Status Scan(const ScanOptions& options, const Visitor& visit) const override {
    const bool again = std::exchange(scanned_, true);
    return source_.Scan(options, [&](const v1::Stretch& stretch) {
      return again && stretch.first_step() == 0 ? absl::OkStatus() : visit(stretch);
    });
  }

 private:
  const StretchSource& source_;
  mutable bool scanned_ = false;
};

TEST(Streaming, NoticesResultsThatGoWhileTheyAreRead) {
  const StoredJob job(kLongEcosystem, 2);
  for (const char* table : {"series", "summary"}) {
    EXPECT_TRUE(absl::IsAborted(Write(table, job.design(), Retracting(job)))) << table;
  }
}

}  // namespace
}  // namespace deme::results
