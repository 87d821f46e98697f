#pragma once

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <ctime>
#include <mutex>
#include <optional>

#include "core/math/watch.h"
#include "deme/v1/worker.pb.h"

namespace deme {

inline double SecondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// One thread's current task. On a cache line of its own, since pulses come every few microseconds.
// The task uses it as a `Watch`; all else needs the engine's lock.
class alignas(64) Slot final : public Watch {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr double kGraceSeconds = 0.25;

  explicit Slot(std::mutex& engine_mutex) : mutex_(engine_mutex) {}

  // On the task's own thread.
  void Begin(const v1::Lease& next) {
    busy_ = true;
    lease_ = next.id();
    started_ = Clock::now();
    pthread_getcpuclockid(pthread_self(), &cpu_clock_);
    cpu_offset_ = -ThreadCpuSeconds();
    budget_seconds_ =
        std::max(next.task().block().budget_seconds(), next.task().piece().budget_seconds());
    pulses_ = 0;
    done_ = 0;
    dropped_ = false;
    must_wait_ = false;
    recalled_ = false;
  }
  void End() { busy_ = false; }

  void Drop() {
    if (!busy_ || dropped_.exchange(true)) return;
    dropped_at_ = Clock::now();
    released_.notify_one();
  }
  // Ends the task's budget now, and its present run or step after `kGraceSeconds`.
  void Recall() {
    if (!busy_ || recalled_) return;
    recalled_at_ = Clock::now();
    recalled_ = true;
    released_.notify_one();
  }
  // It takes effect at the task's next pulse.
  void SetWaiting(bool must_wait) {
    if (must_wait_.exchange(must_wait) && !must_wait) released_.notify_one();
  }

  bool Pulse() override {
    pulses_.store(pulses_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    if (must_wait_.load(std::memory_order_relaxed)) AwaitTurn();
    return !dropped_.load(std::memory_order_relaxed) && SecondsSinceRecall() < kGraceSeconds;
  }
  bool BudgetSpent() override {
    return budget_seconds_ > 0 && (recalled_ || RunSeconds() >= budget_seconds_);
  }
  void AddDone(int64_t amount) override { done_.fetch_add(amount, std::memory_order_relaxed); }
  void AddCpuSeconds(double seconds) override { cpu_offset_.fetch_add(seconds); }

  bool busy() const { return busy_; }
  bool dropped() const { return dropped_; }
  bool recalled() const { return recalled_; }
  double SecondsSinceRecall() const { return recalled_ ? SecondsSince(recalled_at_) : 0; }
  uint64_t lease() const { return lease_; }
  double SecondsSinceDropped() const { return busy_ && dropped_ ? SecondsSince(dropped_at_) : 0; }
  // The task's own thread may call this without the lock.
  double RunSeconds() const {
    return std::chrono::duration<double>((suspended_at_ ? *suspended_at_ : Clock::now()) - started_)
        .count();
  }

  // Likewise.
  double CpuSeconds() const { return ThreadCpuSeconds() + cpu_offset_; }

  void Describe(v1::Progress& progress) const {
    progress.set_lease(lease_);
    progress.set_pulses(pulses_);
    progress.set_done(done_);
    progress.set_run_seconds(RunSeconds());
    progress.set_cpu_seconds(CpuSeconds());
    progress.set_suspended(suspended_at_.has_value());
  }

 private:
  double ThreadCpuSeconds() const {
    timespec time{};
    clock_gettime(cpu_clock_, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  void AwaitTurn() {
    std::unique_lock lock(mutex_);
    suspended_at_ = Clock::now();
    released_.wait(lock, [this] { return !must_wait_ || dropped_ || recalled_; });
    started_ += Clock::now() - *suspended_at_;
    suspended_at_.reset();
  }

  std::mutex& mutex_;
  std::condition_variable released_;
  bool busy_ = false;
  uint64_t lease_ = 0;
  // Moved on by each suspension.
  Clock::time_point started_;
  std::optional<Clock::time_point> suspended_at_;
  Clock::time_point dropped_at_;
  Clock::time_point recalled_at_;
  double budget_seconds_ = 0;
  clockid_t cpu_clock_ = 0;

  // What other processes have spent, less what the thread had spent before.
  std::atomic<double> cpu_offset_ = 0;
  std::atomic<uint64_t> pulses_ = 0;
  std::atomic<int64_t> done_ = 0;
  std::atomic<bool> dropped_ = false;
  std::atomic<bool> must_wait_ = false;
  std::atomic<bool> recalled_ = false;
};

}  // namespace deme
