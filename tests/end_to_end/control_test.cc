// People who change their minds, and a coordinator under load.
#include <chrono>
#include <fstream>
#include <thread>

#include "core/experiment/reader.h"
#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

using Control = ClusterTest;

// The CPU time that `worker` uses from now until it rests.
double CpuUntilRest(const Process& worker) {
  const double start = worker.CpuSeconds();
  double latest = start;
  EXPECT_TRUE(Eventually([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    return worker.CpuSeconds() - std::exchange(latest, worker.CpuSeconds()) < 0.005;
  }));
  return latest - start;
}

TEST_F(Control, PauseCancelAndDeleteFreeTheCpuInTheMiddleOfARun) {
  StartCoordinator();
  Process& worker = StartWorker("a");
  for (const std::string action : {"pause", "cancel", "delete"}) {
    const std::string job = Submit(kOneEndlessRun);
    ASSERT_TRUE(HoldsWork("a"));
    const double before = worker.CpuSeconds();
    ASSERT_TRUE(Eventually([&] { return worker.CpuSeconds() > before + 0.1; }));
    EXPECT_EQ(Deme({action, job}).status, 0);
    EXPECT_LT(CpuUntilRest(worker), 1) << action;
    EXPECT_EQ(Worker("a")->tasks_held(), 0);
  }
  EXPECT_EQ(JsonField(Deme({"status", "1", "--json"}).out, "state"), "paused");
  EXPECT_EQ(Deme({"wait", "2"}).status, 1);
  EXPECT_EQ(Deme({"status", "3"}).status, 2);
  EXPECT_EQ(Submit(kEcosystem), "4");
}

TEST_F(Control, StoppedJobsGivePartialResultsAndResumeToTheSameEnd) {
  StartCoordinator();
  const std::string job = Submit(kLonger);
  StartWorker("a");
  for (const auto& [action, state] :
       {std::pair(v1::JOB_ACTION_PAUSE, "paused"), {v1::JOB_ACTION_CANCEL, "cancelled"}}) {
    ASSERT_TRUE(MakesProgress(job));
    ASSERT_TRUE(client().Control(1, action).ok());
    // An empty folder will do as well as none.
    std::filesystem::create_directory(state);
    EXPECT_HAS(Deme({"fetch", job, "--out", state}).out, "(partial)");
    EXPECT_EQ(ManifestField(state, "status"), state);
    EXPECT_EQ(ManifestField(state, "digest"), "null");
    EXPECT_HAS(Deme({"jobs"}).out, state);
    ASSERT_TRUE(client().Control(1, v1::JOB_ACTION_RESUME).ok());
  }
  const std::string reference = RunAlone(kLonger);
  ExpectSameResults(WaitAndFetch(job), reference);
  EXPECT_EQ(Deme({"run", kLonger, "--out", "paused", "--resume"}).status, 0);
  ExpectSameResults("paused", reference);
  EXPECT_EQ(Deme({"pause", job}).status, 2);
}

TEST_F(Control, ATimeoutEndsAJob) {
  const Outcome run = Deme({"run", kOneEndlessRun, "--out", "out", "--set", "timeout=200ms"});
  EXPECT_EQ(run.status, 1);
  EXPECT_HAS(run.errors, "timed out");
  EXPECT_EQ(ManifestField("out", "status"), "timed_out");
}

TEST_F(Control, ASmallJobPassesAHugeOne) {
  StartCoordinator();
  StartWorker("a");
  const std::string huge = Submit(kEndlessRuns, {"--priority", "2"});
  ASSERT_TRUE(MakesProgress(huge));
  EXPECT_EQ(Deme({"wait", Submit(kEcosystem)}).status, 0);
  const std::string status = Deme({"status", huge, "--json"}).out;
  EXPECT_EQ(JsonField(status, "state"), "running");
  EXPECT_EQ(JsonField(status, "total"), "1000000");
  EXPECT_EQ(JsonField(status, "priority"), "2");
}

TEST_F(Control, OneConditionCanBeExtended) {
  StartCoordinator();
  StartWorker("a");
  const std::string job = Submit(kEcosystem);
  for (const Words& wrong : {Words{},
                             {"--generations", "50"},
                             {"--replicates", "3"},
                             {"--replicates", "20", "--condition", "2"}}) {
    EXPECT_EQ(Deme(Words{"extend", job} + wrong).status, 2);
  }
  EXPECT_EQ(Deme({"extend", job, "--replicates", "20", "--condition", "1"}).status, 0);
  ExpectSameResults(WaitAndFetch(job),
                    RunAlone(kEcosystem, {"--set", "condition_replicates.1=20"}));
}

using Load = ClusterTest;

TEST_F(Load, AStuckReaderHoldsNobodyUp) {
  std::ofstream("large.yaml") << "evolution: {population: 4000, hidden_units: 64, generations: 0, "
                                 "settle_time: 0, trial_time: 0.1}\n";
  StartCoordinator();
  StartWorker("a");
  ASSERT_TRUE(Reaches(Submit("large.yaml"), v1::JOB_STATE_DONE));
  // The reader stops at the first part, with more to come than any buffer holds.
  const absl::Status fetched = client().Fetch(1, [&](const v1::JobPart&) {
    EXPECT_EQ(Deme({"wait", Submit(kEcosystem)}).status, 0);
    EXPECT_EQ(Deme({"delete", "1"}).status, 0);
    return absl::CancelledError("enough");
  });
  EXPECT_TRUE(absl::IsCancelled(fetched));
}

TEST_F(Load, MemoryIsFlatOverAHundredJobs) {
  // AddressSanitizer would otherwise keep freed memory.
  const Launch launch = {{"ASAN_OPTIONS=quarantine_size_mb=0"}};
  const Process& coordinator = StartCoordinator({}, launch);
  const Process& worker = Start({"worker", "--threads", "1"}, launch);
  v1::SubmitJobRequest request;
  *request.mutable_experiment() =
      ReadExperiment(
          "evolution: {population: 200, generations: 1, settle_time: 0, trial_time: 0.1}")
          ->experiment();
  const auto memory_after = [&](int jobs) {
    for (int i = 0; i < jobs; ++i) {
      const int64_t job = client().Submit(request)->id();
      EXPECT_TRUE(
          Eventually([&] { return client().Status(job, 1)->state() == v1::JOB_STATE_DONE; }));
      EXPECT_TRUE(client().Control(job, v1::JOB_ACTION_DELETE).ok());
    }
    return coordinator.ResidentBytes() + worker.ResidentBytes();
  };
  // AddressSanitizer's allocator takes about 80 jobs to fill its caches.
  const int64_t warm = memory_after(100);
  // Each job's population has 240 kB, so keeping them would take 24 MB.
  EXPECT_LT(memory_after(100) - warm, 12 << 20);
}

TEST_F(Load, FiveHundredWorkersStayConnected) {
  std::ofstream("many.yaml") << "ecosystem: {days: 1}\nrecord: {series: false}\n"
                                "sweep: {ecosystem.food: {from: 1, to: 5000, step: 1}}\n";
  Process& coordinator = StartCoordinator({"--log-level", "warning"});
  Process& swarm = StartProgram({Program("tests/end_to_end/worker_swarm"), address_, "500"});
  ASSERT_TRUE(
      Eventually([&] { return swarm.HasExited() || client().Workers({})->workers_size() == 500; }));
  ASSERT_FALSE(swarm.HasExited());
  EXPECT_TRUE(Reaches(Submit("many.yaml"), v1::JOB_STATE_DONE));
  EXPECT_EQ(client().Workers({})->workers_size(), 500);
  EXPECT_EQ(coordinator.errors(), "");
}

}  // namespace
}  // namespace deme::testing
