// A program's runs are made once, and a search's result is that of its sound workers.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

// Each has 600 runs of 0.1 s.
const ToyJob kProgram = {
    .replicates = 600, .last_step = 0, .step_seconds = 0.1, .is_program = true};
const ToyJob kSearch = {
    .last_step = 2, .items = 200, .granule = 1, .step_seconds = 20, .is_program = true};

void ExpectEachRunOnce(SimulatedCluster& cluster, JobId job, const ToyJob& toy, size_t runs) {
  EXPECT_EQ(cluster.Await(job).state(), v1::JOB_STATE_DONE);
  EXPECT_EQ(cluster.CheckResults(job, ToyExperiment(toy)), absl::OkStatus());
  EXPECT_EQ(cluster.executions().CheckNoneRepeats(), absl::OkStatus());
  EXPECT_EQ(cluster.executions().count(), runs);
}

int64_t FailedCandidates(SimulatedCluster& cluster) {
  return std::ranges::count(*cluster.store().Events({}), "gave_up", &v1::Event::kind);
}

TEST(Programs, NoStopRepeatsARunOrTakesBackProgress) {
  for (const ToyJob& toy : {kProgram, kSearch}) {
    SimulatedCluster cluster({.latency = 0.02});
    SimulatedWorker& worker = cluster.AddWorker({.threads = 2});
    cluster.AddWorker({});
    const JobId job = cluster.Submit(ToyExperiment(toy));
    const auto stop = [&](v1::JobAction action) {
      ASSERT_EQ(cluster.Control(job, action), absl::OkStatus());
      cluster.Await(job);
      ASSERT_EQ(cluster.Control(job, v1::JOB_ACTION_RESUME), absl::OkStatus());
    };
    const std::vector<std::function<void()>> stops = {
        [&] { stop(v1::JOB_ACTION_PAUSE); }, [&] { stop(v1::JOB_ACTION_CANCEL); },
        [&] { worker.Leave(0.1); }, [&] { cluster.StopCoordinator(0); }};
    for (const auto& disturb : stops) {
      cluster.timeline().Run(2.75);
      const int64_t before = cluster.scheduler().Status(job)->done();
      disturb();
      cluster.timeline().Run(0.05);
      EXPECT_GE(cluster.scheduler().Status(job)->done(), before);
    }
    ExpectEachRunOnce(cluster, job, toy, 600);
  }
}

TEST(Programs, AnExtensionLeavesRunsUnderWayAndStartsNewOnesAtOnce) {
  for (const int items : {0, 2}) {
    SimulatedCluster cluster({.jitter = 0, .chore_seconds = 0.5});
    cluster.AddWorker({.threads = 8});
    ToyJob toy = {.replicates = 2,
                  .last_step = 0,
                  .items = items,
                  .granule = 1,
                  .step_seconds = 100.0 * std::max(1, items),
                  .is_program = true};
    const JobId job = cluster.Submit(ToyExperiment(toy));
    cluster.timeline().Run(50);
    toy.replicates = 4;
    ASSERT_EQ(cluster.Continue(job, ToyExperiment(toy)), absl::OkStatus());
    cluster.timeline().Run(60);
    EXPECT_EQ(cluster.FinishedRuns(job, 0)[0], 2);
    ExpectEachRunOnce(cluster, job, toy, size_t{4} * std::max(1, items));
    EXPECT_LT(cluster.timeline().now(), 160);
  }
}

TEST(Programs, ShuttingOutAWorkerBreaksOffAndRepeatsNoRunOfAnother) {
  for (const bool crashes : {false, true}) {
    SimulatedCluster cluster({.options = {.audit_share = 1}});
    cluster.AddWorker({.threads = 2});
    cluster.AddWorker({.speed = 4, .liar = true});
    const ToyJob toy = {.replicates = 12, .last_step = 0, .step_seconds = 100, .is_program = true};
    const JobId job = cluster.Submit(ToyExperiment(toy));
    cluster.timeline().Run(60);
    ASSERT_EQ(cluster.FinishedRuns(job, 0).size(), 1);
    cluster.Await(cluster.Submit(ToyExperiment({.seed = 2, .replicates = 20})));
    ASSERT_LT(cluster.timeline().now(), 90);
    EXPECT_NE(cluster.scheduler().Status(job)->suspect(), "");
    if (crashes) cluster.CrashCoordinator(0);
    ExpectEachRunOnce(cluster, job, toy, 12);
    EXPECT_EQ(cluster.scheduler().Status(job)->suspect(), "");
  }
}

TEST(Programs, AWorkerOnWhichEveryRunFailsFailsNoCandidate) {
  SimulatedCluster cluster({});
  cluster.AddWorker({.threads = 4, .speed = 10, .fails_programs = true});
  cluster.AddWorker({});
  cluster.timeline().Run(1);
  v1::Experiment experiment = ToyExperiment(kSearch);
  experiment.set_max_attempts(1);
  ExpectEachRunOnce(cluster, cluster.Submit(experiment), kSearch, 600);
  EXPECT_EQ(FailedCandidates(cluster), 0);
}

TEST(Programs, ACandidateThatFailsOrEndsItsWorkersFailsAlone) {
  for (const Mishap mishap : {Mishap::kError, Mishap::kCrash}) {
    SimulatedCluster cluster({});
    cluster.AddWorker({.threads = 3});
    cluster.AddWorker({});
    cluster.SetPoison(kSearch.seed, 0, mishap);
    ExpectEachRunOnce(cluster, cluster.Submit(ToyExperiment(kSearch)), kSearch, 599);
    EXPECT_EQ(FailedCandidates(cluster), 1);
  }
}

TEST(Programs, ALongRunHasNoTimeLimitAndItsJobSaysWhatItWaitsFor) {
  SimulatedCluster cluster({});
  cluster.AddWorker({});
  const ToyJob toy = {.last_step = 0, .step_seconds = 1000, .is_program = true};
  const JobId job = cluster.Submit(ToyExperiment(toy));
  cluster.timeline().Run(400);
  EXPECT_EQ(cluster.scheduler().Status(job)->reason(),
            "waiting for the program on worker w0, for condition 0, replicate 0; it has no time "
            "limit unless task_timeout is set");
  ExpectEachRunOnce(cluster, job, toy, 1);
}

}  // namespace
}  // namespace deme::simulation
