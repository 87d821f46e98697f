// Owners, caps, accounts, reasons and the history, in simulated time.

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "tests/simulation/cluster/simulated_cluster.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Sharing : public testing::Test {
 protected:
  JobId Submit(const std::string& person, uint32_t priority = 1,
               const ToyJob& toy = {.replicates = 1000000}) {
    v1::Experiment experiment = ToyExperiment(toy);
    experiment.set_priority(priority);
    return cluster_.Submit(experiment, "", person);
  }
  void Run(double seconds) { cluster_.timeline().Run(seconds); }
  v1::JobStatus Status(JobId job) { return *cluster_.scheduler().Status(job); }

  // The threads that each job has, on average, in the next `seconds`.
  std::vector<double> ThreadsOf(const std::vector<JobId>& jobs, double seconds) {
    std::vector<double> threads;
    for (const JobId job : jobs) threads.push_back(-Status(job).cpu_seconds() / seconds);
    Run(seconds);
    for (size_t i = 0; i < jobs.size(); ++i) threads[i] += Status(jobs[i]).cpu_seconds() / seconds;
    return threads;
  }
  static auto About(double threads) { return testing::DoubleNear(threads, 0.25); }

  std::vector<std::string> Kinds(const EventFilter& filter) {
    std::vector<std::string> kinds;
    const std::vector<v1::Event> events = *cluster_.store().Events(filter);
    for (const v1::Event& event : events) kinds.push_back(event.kind());
    return kinds;
  }

  SimulatedCluster cluster_{{.options = {.audit_share = 0}}};
};

TEST_F(Sharing, OwnersGetEqualPartsWhateverTheirPrioritiesAndNumbersOfJobs) {
  cluster_.AddWorker({.threads = 12});
  const std::vector<JobId> jobs = {Submit("alice", 1000), Submit("bob", 1), Submit("bob", 3),
                                   Submit("", 500), Submit("", 500)};
  EXPECT_THAT(ThreadsOf(jobs, 200), ElementsAre(About(4), About(1), About(3), About(2), About(2)));
}

TEST_F(Sharing, ALateOwnerGetsHerPartAndNoMore) {
  cluster_.AddWorker({.threads = 4});
  const JobId early = Submit("alice");
  Run(500);
  EXPECT_THAT(ThreadsOf({early, Submit("bob")}, 60), ElementsAre(About(2), About(2)));
}

TEST_F(Sharing, WhatAJobCannotUseStaysWithItsOwner) {
  cluster_.AddWorker({.threads = 8});
  const JobId one_run = Submit("alice", 1000, {.last_step = 1000000});
  EXPECT_THAT(ThreadsOf({one_run, Submit("alice"), Submit("bob")}, 200),
              ElementsAre(testing::Gt(0.3), testing::Gt(2.9), About(4)));
}

TEST_F(Sharing, LongTasksAndManyJobsOfOneOwnerDoNotHoldUpAnother) {
  cluster_.AddWorker({.threads = 2});
  for (int i = 0; i < 5; ++i)
    Submit("alice", 1000, {.replicates = 9, .last_step = 0, .step_seconds = 1e4});
  Run(50);
  EXPECT_EQ(cluster_.Await(Submit("bob", 1, {.replicates = 10}), 15).state(), v1::JOB_STATE_DONE);
}

TEST_F(Sharing, ACapHoldsForRunsAndForOnePopulationAndLeavesTheRestToOthers) {
  for (int i = 0; i < 2; ++i) cluster_.AddWorker({.threads = 4});
  for (const ToyJob& toy : {ToyJob{.replicates = 1000000},
                            ToyJob{.last_step = 1000000, .items = 4096, .step_seconds = 1}}) {
    v1::Experiment experiment = ToyExperiment(toy);
    experiment.set_max_threads(3);
    const JobId capped = cluster_.Submit(experiment);
    EXPECT_THAT(ThreadsOf({capped}, 50), ElementsAre(testing::AllOf(About(3), testing::Le(3))));
    const JobId other = Submit("");
    EXPECT_THAT(ThreadsOf({capped, other}, 100), ElementsAre(testing::Le(3.01), testing::Gt(4.8)));
    for (const JobId job : {capped, other})
      ASSERT_TRUE(cluster_.Control(job, v1::JOB_ACTION_CANCEL).ok());
  }
}

TEST_F(Sharing, AJobKnowsWhatEachWorkerDidAndWorkersKeepTheirTotals) {
  SimulatedWorker& slow = cluster_.AddWorker({.name = "slow"});
  cluster_.AddWorker({.name = "wide", .threads = 3});
  // 1,000 runs of ten steps of 0.01 s.
  const JobId job = Submit("alice", 1, {.replicates = 1000, .last_step = 9});
  const v1::JobStatus done = cluster_.Await(job);
  EXPECT_NEAR(done.cpu_seconds(), 100, 3);
  ASSERT_EQ(done.workers_size(), 2);
  for (const v1::WorkerShare& share : done.workers()) {
    EXPECT_NEAR(share.cpu_seconds(), share.name() == "slow" ? 25 : 75, 3);
  }
  EXPECT_NEAR(done.finished_unix_seconds(), cluster_.timeline().now(), 0.2);

  slow.Leave(1e6);
  Run(5);
  cluster_.CrashCoordinator(1);
  Run(5);
  EXPECT_EQ(Status(job).cpu_seconds(), done.cpu_seconds());
  EXPECT_EQ(cluster_.scheduler().Workers(cluster_.timeline().now()).size(), 1);
  const auto workers =
      cluster_.scheduler().Workers(cluster_.timeline().now(), /*with_departed=*/true);
  ASSERT_EQ(workers.size(), 2);
  EXPECT_TRUE(workers[1].departed());
  EXPECT_NEAR(workers[0].cpu_seconds() + workers[1].cpu_seconds(), done.cpu_seconds(), 1e-6);
}

TEST_F(Sharing, AJobThatDoesNotMoveSaysWhy) {
  SimulatedWorker& worker = cluster_.AddWorker({.name = "w"});
  const JobId moving = Submit("alice");
  Run(20);
  EXPECT_EQ(Status(moving).reason(), "");
  worker.Freeze(8);
  Run(5);
  EXPECT_THAT(Status(moving).reason(), HasSubstr("worker w, which is silent"));
  Run(8);
  EXPECT_EQ(Status(moving).reason(), "");
  ASSERT_TRUE(cluster_.Control(moving, v1::JOB_ACTION_PAUSE).ok());
  cluster_.Await(moving);
  EXPECT_THAT(Status(moving).reason(), HasSubstr("request"));

  const JobId slow = Submit("alice", 1, {.last_step = 0, .step_seconds = 20});
  Run(10);
  EXPECT_THAT(Status(slow).reason(), HasSubstr("take long"));
  cluster_.Await(slow);

  cluster_.SetPoison(7, 0, Mishap::kHang);
  const JobId hung = Submit("alice", 1, {.seed = 7});
  Run(10);
  EXPECT_THAT(Status(hung).reason(), HasSubstr("worker w shows no progress"));
  Run(Status(hung).running_seconds() + 300);
  EXPECT_THAT(Status(hung).reason(), HasSubstr("trying a task again"));
}

TEST_F(Sharing, TheHistoryOutlastsACrashAndThinsOutRetries) {
  cluster_.AddWorker({.name = "w"});
  Run(1);
  cluster_.SetPoison(7, 0, Mishap::kError);
  v1::Experiment experiment = ToyExperiment({.seed = 7});
  experiment.set_max_attempts(201);
  const JobId job = cluster_.Submit(experiment);
  EXPECT_EQ(cluster_.Await(job).retries(), 200);
  cluster_.CrashCoordinator(1);
  Run(5);

  std::vector<std::string> expected = {"submitted"};
  // The first 32, the 64th and the 128th.
  expected.insert(expected.end(), 34, "retry");
  expected.insert(expected.end(), {"gave_up", "failed"});
  EXPECT_EQ(Kinds({.job = job}), expected);
  EXPECT_THAT(Kinds({.limit = 2}), ElementsAre("started", "worker_joined"));
  EXPECT_THAT(Kinds({.from_unix_seconds = cluster_.timeline().now() - 4.5, .worker = "w"}),
              ElementsAre("worker_joined"));
}

}  // namespace
}  // namespace deme::simulation
