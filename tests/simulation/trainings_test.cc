// A generation of long trainings is saved as it goes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

// Two generations of five trainings of 20 s each.
const ToyJob kTrainings = {
    .last_step = 1, .items = 5, .granule = 1, .step_seconds = 100, .megabytes = 2, .trains = true};

void ExpectItToFinish(SimulatedCluster& cluster, JobId job, const ToyJob& toy) {
  EXPECT_EQ(cluster.Await(job).state(), v1::JOB_STATE_DONE);
  EXPECT_EQ(cluster.CheckResults(job, ToyExperiment(toy)), absl::OkStatus());
}

TEST(Trainings, NoStopOrCrashLosesMoreThanSeconds) {
  using Disturbance = std::function<void(SimulatedCluster&, JobId)>;
  const auto stop = [](v1::JobAction action) {
    return [action](SimulatedCluster& cluster, JobId job) {
      ASSERT_EQ(cluster.Control(job, action), absl::OkStatus());
      cluster.Await(job);
      ASSERT_EQ(cluster.Control(job, v1::JOB_ACTION_RESUME), absl::OkStatus());
    };
  };
  // With the most seconds that each may cost, of which a worker takes one to dial again.
  const std::vector<std::pair<Disturbance, double>> disturbances = {
      {stop(v1::JOB_ACTION_PAUSE), 0.2},
      {stop(v1::JOB_ACTION_CANCEL), 0.2},
      {[](SimulatedCluster& cluster, JobId) { cluster.workers()[0].Leave(0.01); }, 0.2},
      {[](SimulatedCluster& cluster, JobId) { cluster.StopCoordinator(0); }, 1.2},
      {[](SimulatedCluster& cluster, JobId) { cluster.workers()[0].Crash(0.01); }, 2.2},
      {[](SimulatedCluster& cluster, JobId) { cluster.CrashCoordinator(0); }, 5.2}};
  for (const auto& [disturb, cost] : disturbances) {
    SimulatedCluster cluster({.jitter = 0});
    cluster.AddWorker({});
    const JobId job = cluster.Submit(ToyExperiment(kTrainings));
    for (int i = 0; i < 6; ++i) {
      cluster.timeline().Run(29.3);
      disturb(cluster, job);
    }
    ExpectItToFinish(cluster, job, kTrainings);
    EXPECT_LT(cluster.timeline().now(), 200.5 + 6 * cost);
  }
}

TEST(Trainings, ALiarIsFoundByAPartOfATrainingAndThatIsTakenBack) {
  SimulatedCluster cluster({});
  cluster.AddWorker({});
  cluster.AddWorker({.liar = true});
  const JobId job = cluster.Submit(ToyExperiment(kTrainings));
  cluster.timeline().Run(12);
  EXPECT_EQ(cluster.store().ShutOutWorkers()->size(), 1);
  ExpectItToFinish(cluster, job, kTrainings);
}

TEST(Trainings, ADamagedStateNeverReplacesTheGoodOne) {
  SimulatedCluster cluster({.jitter = 0});
  cluster.AddWorker({});
  const JobId job = cluster.Submit(ToyExperiment(kTrainings));
  cluster.timeline().Run(15);
  cluster.workers()[0].Leave(5);
  SimulatedWorker& faulty = cluster.AddWorker({.name = "faulty", .damages_headways = true});
  cluster.timeline().Run(4.9);
  faulty.Leave(1000);
  EXPECT_GT(cluster.scheduler().counters().tasks_retried, 0);
  ExpectItToFinish(cluster, job, kTrainings);
  // The first 15 s were not repeated.
  EXPECT_LT(cluster.timeline().now(), 206);
}

TEST(Trainings, FailIfEveryStateComesBackDamaged) {
  SimulatedCluster cluster({});
  cluster.AddWorker({.damages_headways = true});
  const v1::JobStatus status = cluster.Await(cluster.Submit(ToyExperiment(kTrainings)));
  EXPECT_EQ(status.state(), v1::JOB_STATE_FAILED);
  EXPECT_THAT(status.reason(), testing::HasSubstr("sent a damaged state of its trainings"));
}

TEST(Trainings, TakeTurnsWithOtherJobs) {
  SimulatedCluster cluster({});
  cluster.AddWorker({.threads = 2});
  const JobId trainings = cluster.Submit(ToyExperiment({.last_step = 1,
                                                        .items = 25,
                                                        .granule = 1,
                                                        .step_seconds = 1e4,
                                                        .megabytes = 10,
                                                        .trains = true}));
  cluster.timeline().Run(10);
  const JobId other = cluster.Submit(ToyExperiment({.seed = 2, .replicates = 100000}));
  cluster.timeline().Run(200);
  EXPECT_NEAR(cluster.scheduler().Status(trainings)->cpu_seconds(), 220, 10);
  EXPECT_NEAR(cluster.scheduler().Status(other)->cpu_seconds(), 200, 10);
}

TEST(Trainings, ShortGenerationsGoInBlocksOnceTheyHaveBeenTimed) {
  SimulatedCluster cluster({});
  cluster.AddWorker({});
  const ToyJob toy = {
      .last_step = 1000, .items = 50, .granule = 1, .step_seconds = 0.02, .trains = true};
  ExpectItToFinish(cluster, cluster.Submit(ToyExperiment(toy)), toy);
  EXPECT_LT(cluster.scheduler().counters().tasks_completed, 25);
}

}  // namespace
}  // namespace deme::simulation
