// The coordinator and workers with real threads and models, and no network.

#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <future>
#include <thread>

#include "coordinator/local/local_worker.h"
#include "coordinator/runtime/coordinator.h"
#include "core/experiment/reader.h"
#include "core/model/registry.h"
#include "tests/runtime/hello.h"

namespace deme {
namespace {

// Each run on its own, from start to end, without a scheduler.
std::string PlainHashes(const Design& design) {
  std::string hashes;
  for (int64_t condition = 0; condition < design.conditions(); ++condition) {
    v1::Task task;
    v1::BlockTask& block = *task.mutable_block();
    *block.mutable_model() = *design.Settings(condition);
    block.set_seed(design.experiment().seed());
    block.set_end_step((*SimulatorFor(block.model()))->Shape(block.model(), {}).last_step + 1);
    block.mutable_block()->set_runs(1);
    for (int64_t replicate = 0; replicate < design.Replicates(condition); ++replicate) {
      block.mutable_block()->set_first_replicate(replicate);
      Watch watch;
      hashes += Execute(task, watch)->stretch().hashes();
    }
  }
  return hashes;
}

class RuntimeTest : public testing::Test {
 protected:
  void AddWorkers() {
    for (const int threads : {1, 3}) {
      ASSERT_TRUE(workers_.emplace_back(*coordinator_, HelloOf(absl::StrCat("w", threads), threads))
                      .KeepJoined()
                      .ok());
    }
  }

  std::string StoredHashes(int64_t job) {
    std::string hashes;
    const auto keep_last = [&](const v1::Stretch& stretch) {
      if (stretch.first_step() > 0) hashes.resize(hashes.size() - stretch.hashes().size());
      hashes += stretch.hashes();
      return absl::OkStatus();
    };
    EXPECT_TRUE(coordinator_->Results(job)->Scan({}, keep_last).ok());
    return hashes;
  }

  void ExpectPlainResults(int64_t job, const Design& design) {
    EXPECT_EQ(coordinator_->Await(job, 500)->state(), v1::JOB_STATE_DONE);
    EXPECT_TRUE(StoredHashes(job) == PlainHashes(design)) << design.experiment().name();
  }

  std::unique_ptr<Store> store_ = *Store::Open(":memory:");
  std::unique_ptr<Coordinator> coordinator_ =
      *Coordinator::Start(*store_, {.worker_timeout_seconds = 600, .audit_share = 1});
  std::deque<LocalWorker> workers_;
};

TEST_F(RuntimeTest, EveryKindOfTaskPassesItsAuditAndEqualsAPlainRun) {
  AddWorkers();
  for (const char* text : {
           "{name: blocks, replicates: 30, ecosystem: {days: 5}, sweep: {ecosystem.food: [0, 50]}}",
           "{name: lockstep, replicates: 9, evolution: {population: 5, generations: 2, trial_time: "
           "1}}",
           "{name: trials, evolution: {population: 40, generations: 3, trial_time: 1}}",
           "{name: islands, evolution: {population: 6, generations: 5, trial_time: 1, islands: 3,"
           " migration: {interval: 2}}}",
       }) {
    const Design design = *ReadExperiment(text);
    ExpectPlainResults(*coordinator_->Submit(design.experiment(), "", {}), design);
  }
  EXPECT_GT(coordinator_->Counters().audits, 0);
  EXPECT_EQ(coordinator_->Counters().audit_disagreements, 0);
}

TEST_F(RuntimeTest, ReadersAndChangesOfMindLeaveResultsAlone) {
  AddWorkers();
  const Design design = *ReadExperiment("{replicates: 200, ecosystem: {days: 10}}");
  const int64_t job = *coordinator_->Submit(design.experiment(), "", {});
  std::jthread reader([&] {
    for (int i = 0; i < 50; ++i) {
      StoredHashes(job);
      EXPECT_EQ(coordinator_->Jobs().size(), 1);
      EXPECT_EQ(coordinator_->Workers(false).size(), 2);
    }
  });
  for (int i = 0; i < 10 && coordinator_->Control(job, v1::JOB_ACTION_PAUSE, {}).ok(); ++i) {
    ASSERT_TRUE(coordinator_->Control(job, v1::JOB_ACTION_RESUME, {}).ok());
    ASSERT_TRUE(coordinator_->Await(job, 0.005).ok());
  }
  ExpectPlainResults(job, design);
}

TEST_F(RuntimeTest, AWorkerWhoseMessageWaitsAtTheCoordinatorIsNotSilent) {
  struct Link : WorkerLink {
    void Send(v1::Orders) override {}
    void Close(const absl::Status&) override { closed.set_value(); }
    bool HasBacklog() const override { return backlog; }
    bool IsDropped() {
      return closed.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready;
    }
    std::atomic<bool> backlog = false;
    std::promise<void> closed;
  };
  coordinator_ = *Coordinator::Start(*store_, {.worker_timeout_seconds = 0.3});
  const auto waiting = std::make_shared<Link>();
  const auto silent = std::make_shared<Link>();
  waiting->backlog = true;
  ASSERT_TRUE(coordinator_->Join(HelloOf("waiting", 1), waiting).ok());
  ASSERT_TRUE(coordinator_->Join(HelloOf("silent", 1), silent).ok());
  ASSERT_TRUE(silent->IsDropped());
  EXPECT_EQ(coordinator_->Workers(false).size(), 1);
  waiting->backlog = false;
  EXPECT_TRUE(waiting->IsDropped());
}

TEST_F(RuntimeTest, RefusesAWorkerThatCannotProveItself) {
  const auto refusal = [&](const v1::Hello& hello) {
    return MessageOf(LocalWorker(*coordinator_, hello).KeepJoined());
  };
  v1::Hello hello = HelloOf("doubtful", 1);
  for (v1::ModelProof& proof : *hello.mutable_proofs()) {
    if (proof.model() == "creatures") proof.mutable_hash()->front() ^= 1;
  }
  EXPECT_EQ(refusal(hello),
            "this worker is refused: it does not reproduce the golden result of version 1 of the "
            "creatures model");
  hello = HelloOf("incomplete", 1);
  hello.mutable_proofs()->RemoveLast();
  EXPECT_NE(refusal(hello).find("does not reproduce the golden result"), std::string::npos);
  hello.set_protocol_version(99);
  EXPECT_NE(refusal(hello).find("protocol version 99"), std::string::npos);
}

}  // namespace
}  // namespace deme
