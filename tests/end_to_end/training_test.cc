// A generation of trainings, interrupted.
#include <csignal>
#include <filesystem>
#include <fstream>

#include "core/store/store.h"
#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

constexpr char kLearners[] = "learners.yaml";

// The thread time of what a store has of the first run's unfinished generation.
double SecondsKeptIn(const std::string& file) {
  const auto store = Store::Open(file);
  double seconds = 0;
  const std::vector<v1::KeptPiece> pieces = store.value()->KeptPieces(1, {}).value();
  for (const v1::KeptPiece& piece : pieces) seconds += piece.seconds();
  return seconds;
}

class Trainings : public ClusterTest, public ::testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    std::ofstream(kLearners) << "evolution: {task: Walker-v0, width: 2, height: 2, population: 3, "
                             << "elites: 1, generations: 1, learning: " << GetParam() << "}\n";
  }
  // Its first training never ends.
  static Words Endless() {
    return {"--set", GetParam() == kPpo ? "learning.steps=1e9" : "learning.trials=1e6"};
  }

 public:
  static constexpr const char* kPpo = "{method: ppo, steps: 40000}";
};

INSTANTIATE_TEST_SUITE_P(, Trainings, ::testing::Values(Trainings::kPpo, "{trials: 100}"),
                         [](const auto& test) { return test.index == 0 ? "ppo" : "cma_es"; });

TEST_P(Trainings, NoInterruptionChangesTheResults) {
  Process* coordinator = &StartCoordinator({"--audit-share", "0.3"});
  const std::string job = Submit(kLearners);
  const auto works_on = [&] {
    const double before = Status(job).cpu_seconds();
    return Eventually([&] {
      return Status(job).cpu_seconds() > before + 0.1 || Status(job).state() == v1::JOB_STATE_DONE;
    });
  };
  for (const int signal : {SIGTERM, SIGKILL}) {
    Process& worker = StartWorker("evicted");
    ASSERT_TRUE(works_on());
    worker.Signal(signal);
    worker.Wait();
  }
  StartWorker("a");
  StartWorker("b");
  ASSERT_TRUE(works_on());
  if (Deme({"pause", job}).status == 0) EXPECT_EQ(Deme({"resume", job}).status, 0);
  for (const int signal : {SIGTERM, SIGKILL}) {
    ASSERT_TRUE(works_on());
    coordinator->Signal(signal);
    coordinator->Wait();
    coordinator = &StartCoordinator({"--audit-share", "0.3"});
  }
  const std::string folder = WaitAndFetch(job);
  EXPECT_EQ(Worker("a").value_or(v1::WorkerStatus()).shut_out(), "");
  // That computes whole generations, with no pause.
  EXPECT_EQ(Deme({"verify", folder}).status, 0);
}

TEST_P(Trainings, ALocalRunKeepsItsUnfinishedTraining) {
  double kept = 0;
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    // On a busy machine, the signal may come before there is anything to keep.
    const double before = kept;
    for (int tenths = 4; kept == before && tenths < 200; tenths *= 2) {
      Process& run = Start(Words{"run", kLearners, "--out", "out", "--threads", "1"} + Endless() +
                           (std::filesystem::exists("out") ? Words{"--resume"} : Words{}));
      const double seconds = (signal == SIGKILL ? 4 : 0) + tenths / 10.0;
      ASSERT_TRUE(Eventually([&] { return run.CpuSeconds() > seconds; }));
      run.Signal(signal);
      run.Wait();
      kept = SecondsKeptIn("out/checkpoint.db");
    }
    EXPECT_GT(kept, before) << signal;
  }
}

}  // namespace
}  // namespace deme::testing
