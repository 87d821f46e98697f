#include "core/folder/estimate.h"

#include <cmath>

#include "core/model/registry.h"
#include "core/results/csv.h"
#include "core/results/tables.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

// Every run of a design.
class AllRuns final : public StretchSource {
 public:
  AllRuns(const Design& design, int64_t last_step) {
    for (int64_t condition = 0; condition < design.conditions(); ++condition) {
      v1::Task task;
      v1::BlockTask& block = *task.mutable_block();
      *block.mutable_model() = *design.Settings(condition);
      *block.mutable_record() = design.experiment().record();
      block.set_seed(design.experiment().seed());
      block.mutable_block()->set_condition(condition);
      block.mutable_block()->set_runs(design.Replicates(condition));
      block.set_end_step(last_step + 1);
      Watch watch;
      stretches_.push_back(Execute(task, watch)->stretch());
    }
  }

  absl::Status Scan(const ScanOptions& /*options*/, const Visitor& visit) const override {
    for (const v1::Stretch& stretch : stretches_) DEME_RETURN_IF_ERROR(visit(stretch));
    return absl::OkStatus();
  }

 private:
  std::vector<v1::Stretch> stretches_;
};

double TrueTableBytes(const Design& design, int64_t last_step) {
  const AllRuns runs(design, last_step);
  double bytes = 0;
  for (const results::Table& table : results::TablesOf(design)) {
    results::CsvSink sink([&](std::string_view piece) {
      bytes += static_cast<double>(piece.size());
      return absl::OkStatus();
    });
    EXPECT_TRUE(results::WriteTable(table.name, design, runs, sink).ok() && sink.Flush().ok());
  }
  return bytes;
}

TEST(Estimate, ScalesUpFromSomeRunsOfSomeConditions) {
  const Design design = Read(
      "replicates: 24\necosystem: {days: 10, food: 20}\nsweep.meal_time: {from: 1, to: 3, step: "
      "0.2}");
  const absl::StatusOr<std::optional<Cost>> estimate = EstimateCost(design, 1000);
  ASSERT_TRUE(estimate.ok() && estimate->has_value()) << estimate.status();
  EXPECT_NEAR((*estimate)->table_bytes / TrueTableBytes(design, 10), 1, 0.1);
  EXPECT_EQ((*estimate)->other_file_bytes, 0);
}

TEST(Estimate, ScalesUpFromTheFirstStepsWhenTimeIsShort) {
  for (const char* text : {"evolution: {generations: 150, population: 8, trial_time: 0.2, "
                           "settle_time: 0, body: 33|44}",
                           "ecosystem: {days: 150, population: {seeker: 20}, food: 10}"}) {
    const Design design = Read(absl::StrCat("replicates: 2\n", text));
    const absl::StatusOr<std::optional<Cost>> estimate = EstimateCost(design, 0);
    ASSERT_TRUE(estimate.ok() && estimate->has_value()) << estimate.status();
    EXPECT_NEAR((*estimate)->table_bytes / TrueTableBytes(design, 150), 1, 0.3) << text;
  }
}

TEST(Estimate, HasOneForGenerationsThatAreTooLongToWaitFor) {
  for (const char* keys :
       {"population: 4, learning: {trials: 1e6}",
        "population: 4, learning: {method: ppo, steps: 1e9}", "population: 3000"}) {
    const Design design = Read(absl::StrCat(
        "evolution: {task: Walker-v0, width: 2, height: 2, max_steps: 1e12, ", keys, "}"));
    const absl::StatusOr<std::optional<Cost>> estimate = EstimateCost(design, 0);
    ASSERT_TRUE(estimate.ok() && estimate->has_value()) << keys << estimate.status();
    // No machine makes a step in 10 ns, and none takes 10 ms.
    EXPECT_NEAR(std::log10((*estimate)->cpu_seconds), 7, 3) << keys;
  }
}

TEST(Estimate, ARehearsalCountsTheStepsOfARealRun) {
  struct Hurried : Watch {
    bool BudgetSpent() override { return true; }
  } hurried;
  for (const char* keys : {"learning: {method: ppo, steps: 4096}, ppo: {n_envs: 2, n_steps: 32}",
                           "learning: {trials: 40}, evolve_body: false", "trials: 2"}) {
    const Design design = Read(absl::StrCat(
        "evolution: {task: Walker-v0, width: 2, height: 2, population: 4, elites: 1, rules: "
        "{steps: 30}, generations: 2, max_steps: 1e9, ",
        keys, "}"));
    v1::BlockTask task;
    *task.mutable_model() = *design.Settings(0);
    *task.mutable_record() = design.experiment().record();
    task.mutable_block()->set_runs(1);
    task.set_end_step(3);
    const Simulator& simulator = **SimulatorFor(task.model());
    Watch patient;
    const auto steps = static_cast<double>(simulator.Advance(task, patient)->stretch().spent());
    const Rehearsal rehearsal = simulator.Rehearse(task, hurried).value();
    EXPECT_NEAR(static_cast<double>(rehearsal.stretch.spent()) / steps, 1, 0.1) << keys;
    EXPECT_LT(rehearsal.share, 0.2) << keys;
  }
}

TEST(Estimate, ARehearsalHasTheTablesOfARealRun) {
  const Design design = Read(
      "evolution: {generations: 40, population: 8, trial_time: 0.2, settle_time: 0, width: 2, "
      "height: 2, learning: {trials: 20}}");
  EXPECT_NEAR(EstimateCost(design, 0).value()->table_bytes / TrueTableBytes(design, 40), 1, 0.4);
}

}  // namespace
}  // namespace deme::testing
