#include "core/folder/recomputed_source.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "core/model/registry.h"
#include "core/results/reader.h"

namespace deme {
namespace {

using Stretches = std::vector<v1::Stretch>;

// Long enough to outweigh starting a thread, and short enough to keep little in memory.
constexpr int64_t kMaxRunsPerTask = 256;

class Abandonment final : public Watch {
 public:
  bool Pulse() override { return !abandoned_; }
  void Abandon() { abandoned_ = true; }

 private:
  std::atomic<bool> abandoned_ = false;
};

// GCC's `std::counting_semaphore` can miss a wake-up.
class Semaphore {
 public:
  explicit Semaphore(int count) : count_(count) {}

  void Acquire() {
    std::unique_lock lock(mutex_);
    released_.wait(lock, [this] { return count_ > 0; });
    --count_;
  }

  void Release() {
    const std::lock_guard lock(mutex_);
    ++count_;
    released_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable released_;
  int count_;
};

// A model may stop short of a task's steps or runs, to bound the size of its result.
absl::StatusOr<Stretches> Compute(v1::Task task, Watch& watch) {
  v1::BlockTask& next = *task.mutable_block();
  const int64_t end_replicate = next.block().first_replicate() + next.block().runs();
  Stretches stretches;
  while (next.block().runs() > 0) {
    DEME_ASSIGN_OR_RETURN(v1::TaskResult result, Execute(task, watch));
    v1::Stretch& stretch = stretches.emplace_back(std::move(*result.mutable_stretch()));
    *next.mutable_block() = stretch.block();
    next.mutable_states()->Swap(stretch.mutable_states());
    stretch.clear_states();
    next.set_first_step(stretch.end_step());
    if (stretch.end_step() == next.end_step() || !stretch.failure().empty()) {
      const int64_t first = stretch.block().first_replicate() + stretch.block().runs();
      next.mutable_block()->set_first_replicate(first);
      next.mutable_block()->set_runs(end_replicate - first);
      next.set_first_step(0);
      next.clear_states();
    }
  }
  return stretches;
}

// Takes stored blocks in order, and passes on their results in order once they are computed.
class Pipeline final : public results::Reader {
 public:
  Pipeline(const Design& design, const RecomputedSource::Plan& plan,
           const StretchSource::Visitor& visit)
      : design_(design), plan_(plan), visit_(visit), idle_threads_(plan.threads) {}
  ~Pipeline() override { watch_.Abandon(); }

  absl::Status AddBlock(const results::Condition& condition,
                        const results::StoredBlock& block) override {
    if (plan_.pick_next_run || block.status == results::RunStatus::kFailed) {
      return AddPicked(condition, block);
    }
    DEME_ASSIGN_OR_RETURN(const Simulator* model, SimulatorFor(condition.settings));
    const RunShape shape = model->Shape(condition.settings, design_.experiment().record());
    const int64_t fair_share = design_.TotalRuns() / (int64_t{4} * plan_.threads);
    const int64_t size =
        std::clamp<int64_t>(std::max(fair_share, shape.efficient_runs), 1, kMaxRunsPerTask);
    for (int64_t run = 0; run < block.block.runs(); run += size) {
      DEME_RETURN_IF_ERROR(Start(condition, block, run, std::min(size, block.block.runs() - run),
                                 /*passed_on=*/true));
    }
    return absl::OkStatus();
  }

  absl::Status EndJob() override { return Drain(0); }

 private:
  struct Pending {
    std::future<absl::StatusOr<Stretches>> stretches;
    // Of the runs being computed; no runs if these are stored stretches.
    v1::Block block;
    int64_t end_step = 0;
    std::string stored_hashes;
    bool passed_on = true;
  };

  // A failure may have had causes outside the model, so a failed run stays as it is stored.
  absl::Status AddPicked(const results::Condition& condition, const results::StoredBlock& block) {
    Stretches stored = block.stretches;
    if (block.status == results::RunStatus::kFailed) {
      v1::Stretch& failure = stored.emplace_back();
      *failure.mutable_block() = block.block;
      failure.set_failure(block.failure);
    } else {
      for (int64_t run = 0; run < block.block.runs(); ++run) {
        if (!plan_.pick_next_run()) continue;
        DEME_RETURN_IF_ERROR(Start(condition, block, run, 1, /*passed_on=*/false));
      }
    }
    // A sample's stored results need not wait for its runs, which can then fill all threads.
    if (plan_.pick_next_run) return PassOn(stored);
    std::promise<absl::StatusOr<Stretches>> ready;
    ready.set_value(std::move(stored));
    return Enqueue({.stretches = ready.get_future()});
  }

  absl::Status Start(const results::Condition& condition, const results::StoredBlock& block,
                     int64_t first_run, int64_t runs, bool passed_on) {
    const v1::Stretch& last = block.stretches.back();
    Pending pending{.block = block.block,
                    .end_step = last.end_step(),
                    .stored_hashes = last.hashes().substr(first_run * CourseHash::kSize,
                                                          runs * CourseHash::kSize),
                    .passed_on = passed_on};
    pending.block.set_first_replicate(block.block.first_replicate() + first_run);
    pending.block.set_runs(runs);

    v1::Task task;
    v1::BlockTask& wanted = *task.mutable_block();
    *wanted.mutable_model() = condition.settings;
    wanted.set_seed(design_.experiment().seed());
    *wanted.mutable_record() = design_.experiment().record();
    *wanted.mutable_block() = pending.block;
    wanted.set_end_step(pending.end_step);

    idle_threads_.Acquire();
    pending.stretches = std::async(std::launch::async, [this, task = std::move(task)] {
      absl::StatusOr<Stretches> stretches = Compute(task, watch_);
      idle_threads_.Release();
      return stretches;
    });
    return Enqueue(std::move(pending));
  }

  absl::Status Enqueue(Pending pending) {
    queue_.push_back(std::move(pending));
    return Drain(size_t{4} * plan_.threads);
  }

  // Passes on what is ready, and waits until at most `most_left` tasks are pending.
  absl::Status Drain(size_t most_left) {
    while (!queue_.empty()) {
      Pending& pending = queue_.front();
      if (queue_.size() <= most_left &&
          pending.stretches.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        break;
      }
      DEME_ASSIGN_OR_RETURN(const Stretches stretches, pending.stretches.get());
      CompareHashes(pending, stretches);
      if (pending.passed_on) DEME_RETURN_IF_ERROR(PassOn(stretches));
      queue_.pop_front();
    }
    return absl::OkStatus();
  }

  void CompareHashes(const Pending& pending, const Stretches& stretches) const {
    constexpr size_t kSize = CourseHash::kSize;
    std::string hashes(pending.stored_hashes.size(), '\0');
    for (const v1::Stretch& stretch : stretches) {
      if (!stretch.failure().empty() || stretch.end_step() != pending.end_step) continue;
      const int64_t run = stretch.block().first_replicate() - pending.block.first_replicate();
      hashes.replace(run * kSize, stretch.hashes().size(), stretch.hashes());
    }
    for (int64_t run = 0; run < pending.block.runs(); ++run) {
      plan_.on_run(
          pending.block.condition(), pending.block.first_replicate() + run,
          hashes.compare(run * kSize, kSize, pending.stored_hashes, run * kSize, kSize) == 0);
    }
  }

  absl::Status PassOn(const Stretches& stretches) const {
    for (const v1::Stretch& stretch : stretches) DEME_RETURN_IF_ERROR(visit_(stretch));
    return absl::OkStatus();
  }

  const Design& design_;
  const RecomputedSource::Plan& plan_;
  const StretchSource::Visitor& visit_;
  Abandonment watch_;
  Semaphore idle_threads_;
  // Last, so that its threads end before what they use.
  std::deque<Pending> queue_;
};

}  // namespace

absl::Status RecomputedSource::Scan(const ScanOptions& options, const Visitor& visit) const {
  Pipeline pipeline(design_, plan_, visit);
  return results::ReadResults(design_, stored_, {&pipeline},
                              {options.first_condition, options.end_condition});
}

}  // namespace deme
