// Trainings that pause give what they would have given without.

#include <gtest/gtest.h>

#include "core/experiment/reader.h"
#include "core/model/registry.h"

namespace deme {
namespace {

// Counts pulses, which come with the work. Its budget is spent at every `period`th question.
class ImpatientWatch final : public Watch {
 public:
  explicit ImpatientWatch(int period) : period_(period) {}
  bool Pulse() override { return ++pulses > 0; }
  bool BudgetSpent() override { return ++questions_ % period_ == 0; }

  int64_t pulses = 0;

 private:
  int period_;
  int questions_ = 0;
};

class Pausing : public ::testing::TestWithParam<std::string> {
 protected:
  // All of generation 1, whose children have something to inherit.
  void SetUp() override {
    const Design design =
        ReadExperiment(absl::StrCat("evolution: {width: 2, height: 2, population: 3, elites: 0, "
                                    "generations: 1, ",
                                    GetParam(), "}"))
            .value();
    v1::BlockTask block;
    *block.mutable_model() = design.Settings(0).value();
    *block.mutable_record() = design.experiment().record();
    block.mutable_block()->set_runs(1);
    block.set_end_step(2);
    const auto run = SimulatorFor(block.model()).value()->Spread(block).value();
    for (int generation = 0; generation < 2; ++generation) {
      const int64_t items = run->BeginRound();
      *task_.mutable_piece() = run->Cut(0, items);
      unpaused_.pulses = 0;
      whole_ = Execute(task_, unpaused_).value();
      ASSERT_EQ(run->Accept(0, items, whole_.piece()), absl::OkStatus());
      run->EndRound();
    }
    task_.mutable_piece()->mutable_headway();
  }

  v1::Headway& headway() { return *task_.mutable_piece()->mutable_headway(); }

  v1::Task task_;
  v1::TaskResult whole_;
  // A task without a headway never asks it.
  ImpatientWatch unpaused_{1};
};

const std::string kShortPpo =
    "task: Walker-v0, rules: {steps: 40}, noise: {muscles: 0.1}, ppo: {n_envs: 2, n_steps: 16, "
    "batch_size: 16, hidden_units: 8, eval_steps: 300}, learning: {method: ppo, steps: 1000";

INSTANTIATE_TEST_SUITE_P(
    , Pausing,
    ::testing::Values(kShortPpo + "}", kShortPpo + ", inherit: false}",
                      "task: Walker-v0, rules: {steps: 20}, learning: {trials: 90}",
                      "trial_time: 0.2, settle_time: 0, learning: {trials: 90, inherit: false}"));

TEST_P(Pausing, ChangesNoBitAndRepeatsNoWork) {
  for (const int period : {1, 3}) {
    headway().Clear();
    ImpatientWatch watch(period);
    v1::TaskResult result = Execute(task_, watch).value();
    ASSERT_FALSE(result.has_piece());
    while (!result.has_piece()) {
      headway().set_state(result.headway().state());
      result = Execute(task_, watch).value();
    }
    EXPECT_TRUE(result.SerializeAsString() == whole_.SerializeAsString());
    EXPECT_LT(watch.pulses, unpaused_.pulses * 11 / 10);
  }
}

TEST_P(Pausing, AnAuditStopsWhereTheAttemptDid) {
  ImpatientWatch watch(2);
  const v1::TaskResult attempt = Execute(task_, watch).value();
  headway().set_chances(attempt.headway().chances());
  Watch patient;
  EXPECT_TRUE(Execute(task_, patient)->SerializeAsString() == attempt.SerializeAsString());
}

TEST_P(Pausing, ADamagedStateOnlyCostsTime) {
  ImpatientWatch watch(2);
  std::string state = Execute(task_, watch)->headway().state();
  state[state.size() / 2] ^= 1;
  headway().set_state(state);
  Watch patient;
  EXPECT_TRUE(Execute(task_, patient)->piece() == whole_.piece());
}

}  // namespace
}  // namespace deme
