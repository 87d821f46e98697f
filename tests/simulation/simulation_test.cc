// The scheduler in simulated time, where durations are exact and no machine's load matters.

#include <gtest/gtest.h>

#include <map>
#include <vector>

#include "coordinator/scheduling/limits.h"
#include "tests/simulation/cluster/fault_schedule.h"
#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

TEST(FaultSchedules, CountEveryRunOnceAndEndWhenFaultsStop) {
  for (uint64_t seed = 0; seed < 1000; ++seed) ASSERT_EQ(RunFaultSchedule(seed), absl::OkStatus());
}

// In this schedule, a small job and a large one are due at once on a worker with one thread.
TEST(FaultSchedules, AnInterruptionIsNotSetAsideBeforeItHasRun) {
  EXPECT_EQ(RunFaultSchedule(63258), absl::OkStatus());
}

// Short tasks could keep a long one, once it is set aside, from ever having its turn again.
TEST(LongTasks, NoMixWithShortOnesStarvesAJob) {
  const std::vector<ToyJob> kinds = {{.last_step = 1000, .step_seconds = 1e4},
                                     {.last_step = 1000, .items = 4096, .step_seconds = 1e4},
                                     {.replicates = 10000, .last_step = 1000, .step_seconds = 1e4},
                                     {.last_step = 1000, .items = 4096, .step_seconds = 0.7},
                                     {.replicates = 10000, .last_step = 1000, .step_seconds = 0.7}};
  for (size_t mix = 0; mix < 250; ++mix) {
    SimulatedCluster cluster({.seed = mix});
    cluster.AddWorker({.threads = mix < 125 ? 1 : 3});
    std::vector<JobId> jobs;
    for (const size_t kind : {mix % 5, mix / 5 % 5, mix / 25 % 5}) {
      jobs.push_back(cluster.Submit(ToyExperiment(kinds[kind])));
      cluster.timeline().Run(3);
    }
    EXPECT_EQ(cluster.Await(cluster.Submit(ToyExperiment({.last_step = 0})), 5).done(), 1) << mix;
    for (const JobId job : jobs) {
      const auto ran = [&] { return cluster.scheduler().Status(job)->running_seconds(); };
      const double before = ran();
      EXPECT_TRUE(cluster.timeline().Run(60, [&] { return ran() > before + 1; })) << mix;
    }
  }
}

const ToyJob kManyRuns = {.replicates = 4000, .last_step = 9, .step_seconds = 5e-4};
const ToyJob kEndlessRun = {.last_step = 1000000, .step_seconds = 0.01};
const ToyJob kOnePopulation = {.last_step = 999, .items = 64, .step_seconds = 0.01};

double SecondsFor(const ToyJob& toy, const std::vector<WorkerTraits>& workers,
                  const ClusterTraits& traits = {}) {
  SimulatedCluster cluster(traits);
  for (const WorkerTraits& worker : workers) cluster.AddWorker(worker);
  cluster.timeline().Run(1);
  const v1::Experiment experiment = ToyExperiment(toy);
  const JobId job = cluster.Submit(experiment);
  cluster.Await(job);
  EXPECT_EQ(cluster.CheckResults(job, experiment), absl::OkStatus());
  return cluster.timeline().now() - 1;
}

TEST(Throughput, RunsThatAreTooLargeToTravelStillFillTheWorkers) {
  const ToyJob large = {
      .replicates = 8, .last_step = 9, .items = 1024, .step_seconds = 4, .megabytes = 250};
  EXPECT_LT(SecondsFor(large, std::vector<WorkerTraits>(16)), 1.15 * 8 * 10 * 4 / 16);
  EXPECT_LT(SecondsFor(large, {{}}), 1.05 * 8 * 10 * 4);
}

TEST(Throughput, FourWorkersShareManyRunsOrOnePopulation) {
  EXPECT_LT(SecondsFor(kManyRuns, {{}, {}, {}, {}}), 20.0 / 4 * 1.05);
  EXPECT_LT(SecondsFor(kOnePopulation, {{}, {}, {}, {}}), 10.0 / 4 * 1.2);
}

// A task for each item would keep the coordinator busy for 0.41 s in each round.
TEST(Throughput, PiecesGrowWhereManyThreadsWouldSwampTheCoordinator) {
  const ToyJob toy = {.last_step = 19, .items = 4096, .step_seconds = 60};
  const std::vector<WorkerTraits> workers(64, {.threads = 16});
  EXPECT_LT(SecondsFor(toy, workers, {.costs = {.task = 1e-4}}), 20 * 0.41 * 0.75);
}

TEST(Throughput, ASlowWorkerDoesNoHarm) {
  for (const ToyJob& toy : {kManyRuns, kOnePopulation}) {
    EXPECT_LT(SecondsFor(toy, {{.speed = 0.1}, {}, {}}), 1.05 * SecondsFor(toy, {{}, {}}));
  }
}

TEST(Throughput, PrefetchingHidesALongRoundTrip) {
  const ToyJob tiny_conditions = {.conditions = 2000, .last_step = 9, .step_seconds = 5e-4};
  for (const ToyJob& toy : {kManyRuns, tiny_conditions}) {
    EXPECT_LT(SecondsFor(toy, {{}, {}}, {.latency = 0.01}), 1.05 * SecondsFor(toy, {{}, {}}));
  }
}

TEST(Throughput, ARunIsNotSpreadOverASlowNetwork) {
  EXPECT_LT(SecondsFor(kOnePopulation, {{}, {}}, {.latency = 0.01}), 10 * 1.1);
}

class SchedulerTest : public testing::Test {
 protected:
  void Run(double seconds) { cluster_.timeline().Run(seconds); }
  v1::JobStatus Status(JobId job) { return *cluster_.scheduler().Status(job); }
  double Now() { return cluster_.timeline().now(); }

  SimulatedCluster cluster_{{}};
};

TEST_F(SchedulerTest, AJobWithoutWorkersSaysWhyAndSpendsNoneOfItsTimeout) {
  v1::Experiment experiment = ToyExperiment(kEndlessRun);
  experiment.set_timeout(5);
  const JobId job = cluster_.Submit(experiment);
  Run(60);
  EXPECT_EQ(Status(job).state(), v1::JOB_STATE_QUEUED);
  EXPECT_EQ(Status(job).reason(), "waiting for workers: none is connected");
  cluster_.AddWorker({});
  EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_TIMED_OUT);
  EXPECT_NEAR(Now(), 65, 0.2);
}

TEST_F(SchedulerTest, ASmallJobOvertakesAHugeOne) {
  cluster_.AddWorker({.threads = 2});
  cluster_.Submit(ToyExperiment({.replicates = 1000000}));
  Run(100);
  const JobId small = cluster_.Submit(ToyExperiment({.last_step = 50, .items = 64}));
  EXPECT_EQ(cluster_.Await(small, 4).state(), v1::JOB_STATE_DONE);
}

TEST_F(SchedulerTest, JobsShareWorkersByPriority) {
  cluster_.AddWorker({.threads = 4});
  v1::Experiment experiment = ToyExperiment({.replicates = 1000000});
  const JobId plain = cluster_.Submit(experiment);
  experiment.set_priority(3);
  const JobId favoured = cluster_.Submit(experiment);
  Run(200);
  EXPECT_NEAR(static_cast<double>(Status(favoured).done()) / Status(plain).done(), 3, 0.15);
}

TEST_F(SchedulerTest, WorkOfAKilledWorkerMovesAtOnceAndOfAFrozenOneWithinSeconds) {
  SimulatedWorker& first = cluster_.AddWorker({});
  cluster_.Submit(ToyExperiment(kEndlessRun));
  Run(0.5);
  SimulatedWorker& second = cluster_.AddWorker({});
  Run(0.5);
  ASSERT_EQ(second.running(), 0);
  first.Crash(1);
  Run(0.01);
  EXPECT_EQ(second.running(), 1);
  second.Freeze(1000);
  EXPECT_TRUE(cluster_.timeline().Run(11, [&] { return first.running() == 1; }));
}

TEST_F(SchedulerTest, AWorkerThatStallsBrieflyIsPutBackToWork) {
  cluster_.AddWorker({});
  SimulatedWorker& staller = cluster_.AddWorker({});
  Run(1);
  cluster_.Submit(ToyExperiment(kOnePopulation));
  Run(1.25);
  staller.Freeze(0.3);
  Run(0.31);
  EXPECT_TRUE(cluster_.timeline().Run(0.05, [&] { return staller.running() == 1; }));
}

TEST_F(SchedulerTest, LargeTasksReachAWorkerAFewAtATime) {
  SimulatedWorker& worker = cluster_.AddWorker({.threads = 6});
  Run(1);
  v1::Experiment experiment = ToyExperiment({.replicates = 6, .last_step = 1000000});
  experiment.mutable_evolution()->add_terrain()->mutable_file()->mutable_solid()->resize(
      limits::kQueuedBytesPerWorker / 4);
  cluster_.Submit(experiment);
  EXPECT_EQ(cluster_.scheduler().Workers(0).front().tasks_held(), 4);
  EXPECT_TRUE(cluster_.timeline().Run(1.9, [&] { return worker.running() == 6; }));
}

TEST_F(SchedulerTest, LeavingUsesUpNoAttempts) {
  SimulatedWorker& worker = cluster_.AddWorker({});
  v1::Experiment experiment = ToyExperiment({.last_step = 1000});
  experiment.set_max_attempts(1);
  const JobId job = cluster_.Submit(experiment);
  for (int i = 0; i < 10; ++i) {
    Run(0.5);
    ASSERT_EQ(worker.running(), 1);
    worker.Leave(0.1);
  }
  EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_DONE);
}

TEST_F(SchedulerTest, ACrashOfTheCoordinatorCostsSecondsOfALongRun) {
  cluster_.AddWorker({});
  const JobId job = cluster_.Submit(ToyExperiment({.last_step = 9999, .step_seconds = 0.01}));
  Run(51);
  cluster_.CrashCoordinator(0);
  EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_DONE);
  EXPECT_LT(Now(), 100 + 6);
}

TEST_F(SchedulerTest, AnExtensionComputesOnlyWhatIsNew) {
  cluster_.AddWorker({});
  ToyJob toy = {.replicates = 10, .last_step = 99, .items = 64};
  const JobId job = cluster_.Submit(ToyExperiment(toy));
  cluster_.Await(job);
  const double first_end = Now();
  toy.replicates = 11;
  toy.last_step = 109;
  ASSERT_TRUE(cluster_.Continue(job, ToyExperiment(toy)).ok());
  cluster_.Await(job);
  EXPECT_NEAR(Now() - first_end, 10 * 0.1 + 1.1, 0.15);
  EXPECT_EQ(cluster_.CheckResults(job, ToyExperiment(toy)), absl::OkStatus());
}

TEST_F(SchedulerTest, AWorkerThatSendsNonsenseIsShutOut) {
  cluster_.AddWorker({.name = "garbler", .garbles = true});
  cluster_.AddWorker({});
  Run(1);
  const JobId job = cluster_.Submit(ToyExperiment(kManyRuns));
  cluster_.Await(job);
  EXPECT_EQ(cluster_.CheckResults(job, ToyExperiment(kManyRuns)), absl::OkStatus());
  EXPECT_EQ(cluster_.scheduler().Workers(0).back().name(), "garbler");
  EXPECT_NE(cluster_.scheduler().Workers(0).back().shut_out(), "");
}

TEST_F(SchedulerTest, ACheckThatFailsEverywhereShutsNobodyOut) {
  for (int i = 0; i < 3; ++i) cluster_.AddWorker({});
  Run(1);
  const JobId job = cluster_.Submit(ToyExperiment({.replicates = 5, .fails_check = true}));
  const v1::JobStatus status = cluster_.Await(job);
  EXPECT_EQ(status.failed_runs(), 5);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "sent a malformed result: it looks odd",
                      status.reason());
  ASSERT_EQ(cluster_.scheduler().Workers(0).size(), 3);
  for (const v1::WorkerStatus& worker : cluster_.scheduler().Workers(0)) {
    EXPECT_EQ(worker.shut_out(), "");
  }
}

TEST_F(SchedulerTest, AProgramGetsNobodyAuditedRacedOrShutOut) {
  cluster_.AddWorker({.liar = true});
  cluster_.AddWorker({.garbles = true});
  cluster_.AddWorker({.speed = 0.01});
  Run(1);
  const JobId job = cluster_.Submit(
      ToyExperiment({.replicates = 200, .last_step = 0, .step_seconds = 0.1, .is_program = true}));
  EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_DONE);
  const CoordinatorCounters& counters = cluster_.scheduler().counters();
  EXPECT_GT(counters.tasks_retried, 0);
  EXPECT_EQ(counters.audits, 0);
  EXPECT_EQ(counters.tasks_repeated, 0);
  for (const v1::WorkerStatus& worker : cluster_.scheduler().Workers(0)) {
    EXPECT_EQ(worker.shut_out(), "");
  }
}

TEST_F(SchedulerTest, AMalformedResultCostsARunNoAttempt) {
  cluster_.AddWorker({.garbles = true});
  Run(1);
  v1::Experiment experiment = ToyExperiment({.replicates = 20});
  experiment.set_max_attempts(1);
  const JobId job = cluster_.Submit(experiment);
  Run(10);
  cluster_.AddWorker({});
  EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_DONE);
}

TEST_F(SchedulerTest, AReadmittedWorkerMayJoinWhileItsOldResultsStaySuspect) {
  SimulatedWorker& liar = cluster_.AddWorker({.name = "liar", .liar = true});
  const v1::Experiment experiment = ToyExperiment({.replicates = 20});
  const JobId tainted = cluster_.Submit(experiment);
  cluster_.Await(tainted);
  cluster_.AddWorker({});
  Run(1);
  cluster_.Await(cluster_.Submit(experiment));
  ASSERT_NE(Status(tainted).suspect(), "");

  EXPECT_TRUE(absl::IsNotFound(cluster_.Readmit("w1")));
  ASSERT_EQ(cluster_.Readmit("liar"), absl::OkStatus());
  cluster_.CrashCoordinator(0);
  Run(2);
  ASSERT_EQ(cluster_.Control(tainted, v1::JOB_ACTION_RESUME), absl::OkStatus());
  EXPECT_EQ(cluster_.Await(tainted).suspect(), "");
  EXPECT_EQ(cluster_.CheckResults(tainted, experiment), absl::OkStatus());
  liar.Reconnect(0);
  Run(1);
  EXPECT_EQ(cluster_.scheduler().Workers(0).back().name(), "liar");
  EXPECT_EQ(cluster_.scheduler().Workers(0).back().shut_out(), "");
}

// A simulated worker aborts when it is given a program that it has not consented to.
TEST_F(SchedulerTest, AJobThatNoWorkerCanRunSaysWhyAndHoldsUpNoOther) {
  cluster_.AddWorker({.runs_programs = false});
  SimulatedWorker& willing = cluster_.AddWorker({.threads = 8});
  const v1::Experiment experiment =
      ToyExperiment({.replicates = 10000, .last_step = 0, .step_seconds = 0.1, .is_program = true});
  const JobId stranded = cluster_.Submit(experiment);
  Run(5);
  willing.Leave(100);
  Run(5);
  const double ran = Status(stranded).running_seconds();
  EXPECT_EQ(cluster_.Await(cluster_.Submit(ToyExperiment(kManyRuns)), 25).state(),
            v1::JOB_STATE_DONE);
  EXPECT_EQ(Status(stranded).state(), v1::JOB_STATE_QUEUED);
  EXPECT_EQ(Status(stranded).reason(),
            "waiting for a worker with --allow-programs and --credentials: none is connected");
  EXPECT_EQ(Status(stranded).running_seconds(), ran);
  cluster_.Await(stranded);
  EXPECT_EQ(cluster_.CheckResults(stranded, experiment), absl::OkStatus());
}

const ToyJob kLongSteps = {.replicates = 4, .last_step = 0, .step_seconds = 100};

TEST_F(SchedulerTest, ASmallJobInterruptsLongTasksWhichLoseNoWork) {
  cluster_.AddWorker({.threads = 2});
  const JobId large = cluster_.Submit(ToyExperiment(kLongSteps));
  for (int i = 0; i < 15; ++i) {
    Run(10);
    const JobId small = cluster_.Submit(ToyExperiment({.replicates = 10}));
    EXPECT_EQ(cluster_.Await(small, 3).state(), v1::JOB_STATE_DONE);
  }
  cluster_.Await(large);
  EXPECT_EQ(cluster_.CheckResults(large, ToyExperiment(kLongSteps)), absl::OkStatus());
  EXPECT_LT(Now(), 1.05 * (4 * 100 + 15 * 1.1) / 2 + 5);
}

TEST_F(SchedulerTest, AJobSharesWithLongTasksByPriority) {
  cluster_.AddWorker({.threads = 4});
  cluster_.Submit(ToyExperiment({.replicates = 100, .last_step = 0, .step_seconds = 1e4}));
  Run(1000);
  v1::Experiment experiment = ToyExperiment({.replicates = 1000000, .last_step = 9});
  experiment.set_priority(3);
  const JobId job = cluster_.Submit(experiment);
  Run(200);
  EXPECT_NEAR(0.1 * static_cast<double>(Status(job).done()) / (4 * 200), 0.75, 0.05);
}

TEST_F(SchedulerTest, LongTasksTakeTurnsAndOnlyTheirOwnCountAsRunning) {
  cluster_.AddWorker({});
  v1::Experiment experiment = ToyExperiment({.last_step = 0, .step_seconds = 100});
  experiment.set_timeout(120);
  experiment.set_task_timeout(1);
  const std::vector<JobId> jobs = {cluster_.Submit(experiment), cluster_.Submit(experiment),
                                   cluster_.Submit(experiment)};
  Run(150);
  for (const JobId job : jobs) EXPECT_NEAR(Status(job).running_seconds(), 50, 6);
  for (const JobId job : jobs) EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_DONE);
  EXPECT_EQ(cluster_.scheduler().counters().tasks_retried, 0);
}

TEST_F(SchedulerTest, AResultThatTakesMinutesToArriveCostsNoAttempt) {
  cluster_.AddWorker({.threads = 2, .result_seconds = 120});
  v1::Experiment experiment = ToyExperiment({.replicates = 3, .last_step = 499});
  experiment.set_task_timeout(1);
  experiment.set_max_attempts(1);
  EXPECT_EQ(cluster_.Await(cluster_.Submit(experiment)).state(), v1::JOB_STATE_DONE);
  EXPECT_EQ(cluster_.scheduler().counters().workers_lost, 0);
}

TEST_F(SchedulerTest, AStoppedSweepHasReplicatesOfEveryCondition) {
  cluster_.AddWorker({.threads = 2});
  for (const int conditions : {4, 3000}) {
    v1::Experiment experiment = ToyExperiment(
        {.conditions = conditions, .replicates = 20000, .last_step = 9, .step_seconds = 1e-4});
    experiment.set_timeout(2);
    const JobId job = cluster_.Submit(experiment);
    EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_TIMED_OUT);
    const std::map<int64_t, int64_t> runs = cluster_.FinishedRuns(job, 9);
    ASSERT_EQ(runs.size(), conditions);
    // Two threads finish 4,000 runs in that time.
    for (const auto& [condition, count] : runs) EXPECT_GE(count, 4000 / conditions / 2);
  }
}

TEST_F(SchedulerTest, AStopKeepsTheRunsThatWereFinished) {
  cluster_.AddWorker({.threads = 2});
  Run(1);
  const JobId job =
      cluster_.Submit(ToyExperiment({.replicates = 100000, .last_step = 9, .step_seconds = 1e-3}));
  Run(0.81);
  ASSERT_EQ(cluster_.Control(job, v1::JOB_ACTION_CANCEL), absl::OkStatus());
  EXPECT_EQ(cluster_.Await(job, 0.1).state(), v1::JOB_STATE_CANCELLED);
  EXPECT_NEAR(cluster_.FinishedRuns(job, 9)[0], 2 * 0.81 / 0.01, 12);
}

TEST_F(SchedulerTest, RunningTimeIsWholeAcrossAResumeWhichRenewsTheTimeout) {
  cluster_.AddWorker({});
  Run(1.03);
  const JobId tiny = cluster_.Submit(ToyExperiment({.last_step = 9, .step_seconds = 1e-3}));
  EXPECT_NEAR(cluster_.Await(tiny).running_seconds(), 0.01, 0.001);

  v1::Experiment experiment = ToyExperiment(kEndlessRun);
  experiment.set_timeout(10);
  const JobId job = cluster_.Submit(experiment);
  Run(7);
  ASSERT_EQ(cluster_.Control(job, v1::JOB_ACTION_CANCEL), absl::OkStatus());
  cluster_.Await(job);
  cluster_.CrashCoordinator(0);
  Run(100);
  ASSERT_EQ(cluster_.Control(job, v1::JOB_ACTION_RESUME), absl::OkStatus());
  EXPECT_EQ(cluster_.Await(job).state(), v1::JOB_STATE_TIMED_OUT);
  EXPECT_NEAR(Status(job).running_seconds(), 17, 0.2);
}

}  // namespace
}  // namespace deme::simulation
