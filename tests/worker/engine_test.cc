#include "worker/engine.h"

#include <gtest/gtest.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <random>
#include <semaphore>
#include <thread>

namespace deme {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""min;

// A task's seed says what the executor below does with it.
enum Kind : uint64_t { kQuick, kUntilDropped, kUntilReleased, kUntilBudget, kFailing, kGreedy };

v1::Orders Lease(uint64_t id, Kind kind, bool urgent = false) {
  v1::Orders orders;
  v1::Lease& lease = *orders.add_leases();
  lease.set_id(id);
  lease.set_urgent(urgent);
  lease.mutable_task()->mutable_block()->set_seed(kind);
  lease.mutable_task()->mutable_block()->set_budget_seconds(kind == kUntilBudget ? 0.05 : 0);
  return orders;
}

v1::Orders Revocation(uint64_t id) {
  v1::Orders orders;
  orders.add_revoked(id);
  return orders;
}

class EngineTest : public testing::Test {
 protected:
  void Start(int threads) {
    engine_.emplace(
        threads, [this](const v1::Task& task, Watch& watch) { return Execute(task, watch); },
        [this](v1::Report report) {
          EXPECT_FALSE(in_sink_.exchange(true));
          const std::lock_guard lock(mutex_);
          completions_.insert(completions_.end(), report.completions().begin(),
                              report.completions().end());
          reports_.push_back(std::move(report));
          in_sink_ = false;
          reported_.notify_all();
        });
  }

  absl::StatusOr<v1::TaskResult> Execute(const v1::Task& task, Watch& watch) {
    const uint64_t kind = task.block().seed();
    if (kind == kFailing) return absl::InternalError("no luck");
    if (kind == kGreedy) throw std::bad_alloc();
    watch.AddDone(7);
    if (kind == kUntilReleased) release_.acquire();
    while ((kind == kUntilDropped || kind == kUntilBudget) && watch.Pulse() &&
           !watch.BudgetSpent()) {
      std::this_thread::sleep_for(1ms);
    }
    return v1::TaskResult();
  }

  bool Await(const std::function<bool()>& condition) {
    std::unique_lock lock(mutex_);
    return reported_.wait_for(lock, 2min, condition);
  }

  bool AwaitRunning(uint64_t id) {
    return Await([&] {
      return !reports_.empty() && reports_.back().running_size() == 1 &&
             reports_.back().running(0).lease() == id && reports_.back().running(0).done() == 7;
    });
  }

  // Stops the engine, after which the reports can be read freely.
  std::vector<uint64_t> CompletedAfter(size_t count) {
    EXPECT_TRUE(Await([&] { return completions_.size() >= count; }));
    engine_.reset();
    std::vector<uint64_t> ids;
    for (const v1::Completion& completion : completions_) ids.push_back(completion.lease());
    return ids;
  }

  std::counting_semaphore<> release_{0};
  std::atomic<bool> in_sink_ = false;
  std::mutex mutex_;
  std::condition_variable reported_;
  std::vector<v1::Report> reports_;
  std::vector<v1::Completion> completions_;
  std::optional<Engine> engine_;
};

TEST_F(EngineTest, StartsUrgentLeasesFirstAndDropsRevokedOnesUnanswered) {
  Start(1);
  engine_->Take(Lease(1, kUntilDropped));
  ASSERT_TRUE(AwaitRunning(1));
  EXPECT_EQ(engine_->IdleSeconds(), 0);
  for (const uint64_t id : {2, 3, 4, 5, 6}) engine_->Take(Lease(id, kQuick, /*urgent=*/id > 4));
  engine_->Take(Revocation(3));
  engine_->Take(Revocation(1));
  EXPECT_EQ(CompletedAfter(4), (std::vector<uint64_t>{5, 6, 2, 4}));
  for (const v1::Report& report : reports_) {
    for (const v1::Completion& completion : report.completions()) {
      if (completion.lease() == 5) EXPECT_EQ(report.completions_size(), 1);
    }
  }
}

TEST_F(EngineTest, ReportsBudgetsErrorsAndLackOfMemory) {
  Start(1);
  engine_->Take(Lease(1, kUntilBudget));
  engine_->Take(Lease(2, kFailing));
  engine_->Take(Lease(3, kGreedy));
  ASSERT_EQ(CompletedAfter(3).size(), 3);
  EXPECT_TRUE(completions_[0].has_result());
  EXPECT_GE(completions_[0].run_seconds(), 0.05);
  EXPECT_GE(completions_[0].held_seconds(), completions_[0].run_seconds());
  EXPECT_EQ(completions_[1].error(), "no luck");
  EXPECT_EQ(completions_[2].error(), "the worker ran out of memory");
}

TEST_F(EngineTest, BatchesResultsWhileItsQueueIsLong) {
  Start(1);
  v1::Orders orders;
  for (uint64_t id = 1; id <= 1000; ++id) orders.MergeFrom(Lease(id, kQuick));
  engine_->Take(orders);
  EXPECT_EQ(CompletedAfter(1000).size(), 1000);
  EXPECT_LT(reports_.size(), 250);
}

TEST_F(EngineTest, NoticesATaskThatIgnoresBeingDropped) {
  Start(1);
  engine_->Take(Lease(1, kUntilReleased));
  ASSERT_TRUE(AwaitRunning(1));
  EXPECT_EQ(engine_->StuckSeconds(), 0);
  engine_->DropAll();
  EXPECT_TRUE(Await([&] { return reports_.back().running_size() == 0; }));
  EXPECT_GT(engine_->StuckSeconds(), 0);
  // Another coordinator may use the same id, and must get only the answer to its own lease.
  engine_->Take(Lease(1, kFailing));
  release_.release();
  EXPECT_EQ(CompletedAfter(1).size(), 1);
  EXPECT_EQ(completions_[0].error(), "no luck");
}

TEST_F(EngineTest, LeavingHandsInWhatRunsAndIsTheLastWord) {
  Start(2);
  engine_->Take(Lease(1, kUntilDropped));
  ASSERT_TRUE(AwaitRunning(1));
  engine_->Leave();
  engine_->Take(Lease(2, kQuick));
  EXPECT_EQ(CompletedAfter(1).size(), 1);
  EXPECT_EQ(completions_[0].lease(), 1);
  EXPECT_TRUE(completions_[0].has_result());
  EXPECT_TRUE(reports_.back().leaving());
}

TEST_F(EngineTest, WithdrawsOnlyALeaseThatHasNotStarted) {
  Start(1);
  engine_->Take(Lease(1, kUntilReleased));
  ASSERT_TRUE(AwaitRunning(1));
  v1::Orders orders = Lease(2, kQuick);
  orders.add_withdrawn(1);
  orders.add_withdrawn(2);
  engine_->Take(orders);
  EXPECT_TRUE(Await([&] { return !completions_.empty(); }));
  release_.release();
  ASSERT_EQ(CompletedAfter(2).size(), 2);
  EXPECT_EQ(completions_[0].lease(), 2);
  EXPECT_FALSE(completions_[0].has_result());
  EXPECT_TRUE(completions_[1].has_result());
}

TEST_F(EngineTest, AnswersEveryLeaseThatStandsExactlyOnce) {
  Start(4);
  std::mt19937 random(1);
  std::vector<uint64_t> standing;
  for (uint64_t id = 1; id <= 2000; ++id) {
    const bool doomed = random() % 8 == 0;
    engine_->Take(Lease(id, doomed ? kUntilDropped : kQuick, /*urgent=*/random() % 2 == 0));
    if (random() % 4 == 0) std::this_thread::yield();
    if (doomed) {
      engine_->Take(Revocation(id));
    } else {
      standing.push_back(id);
    }
  }
  std::vector<uint64_t> completed = CompletedAfter(standing.size());
  std::ranges::sort(completed);
  EXPECT_EQ(completed, standing);
}

}  // namespace
}  // namespace deme
