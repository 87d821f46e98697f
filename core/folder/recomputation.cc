#include "core/folder/recomputation.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <string>
#include <utility>

#include "core/experiment/settings.h"
#include "core/model/registry.h"

namespace deme {
namespace {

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

// What computing a block gave.
struct Recomputed {
  std::string hashes;
  bool same_records = true;
};

absl::StatusOr<v1::Stretch> Compute(const v1::Task& task, Watch& watch) {
  DEME_ASSIGN_OR_RETURN(v1::TaskResult result, Execute(task, watch));
  return std::move(*result.mutable_stretch());
}

// Why a candidate failed may quote a program's log, which need not repeat.
std::string ComparedBytes(v1::Stretch stretch) {
  if (stretch.has_search()) {
    for (auto& failure : *stretch.mutable_search()->mutable_failures()) failure.clear_cause();
  }
  return stretch.SerializeAsString();
}

bool IsAsStored(v1::Stretch computed, const v1::Stretch& stored, const v1::Task& task) {
  ModelOf(task.block().model()).simulator.LeaveAsStored(stored, computed);
  return ComparedBytes(std::move(computed)) == ComparedBytes(stored);
}

// A stretch that ended a run which has since been extended also has what only a finished run has.
bool WasFormerEnd(v1::Task task, const v1::Stretch& stored, Watch& watch) {
  SetLength(task.block().end_step() - 1, *task.mutable_block()->mutable_model());
  absl::StatusOr<v1::Stretch> stretch = Compute(task, watch);
  if (stretch.ok()) stretch->clear_states();
  return stretch.ok() && IsAsStored(*stretch, stored, task);
}

// Gives the model the very tasks whose results are stored, so it must give the same bytes.
absl::StatusOr<Recomputed> ComputeBlock(v1::Task task, const StretchSource& source, Watch& watch) {
  v1::BlockTask& next = *task.mutable_block();
  const v1::Block& block = next.block();
  Recomputed result;
  DEME_RETURN_IF_ERROR(source.Scan(results::OneCondition(block.condition(), block.first_replicate(),
                                                         block.first_replicate() + 1),
                                   [&](const v1::Stretch& stored) -> absl::Status {
                                     next.set_first_step(stored.first_step());
                                     next.set_end_step(stored.end_step());
                                     DEME_ASSIGN_OR_RETURN(v1::Stretch stretch,
                                                           Compute(task, watch));
                                     google::protobuf::RepeatedPtrField<std::string> states;
                                     states.Swap(stretch.mutable_states());
                                     if (result.same_records) {
                                       result.same_records = IsAsStored(stretch, stored, task) ||
                                                             WasFormerEnd(task, stored, watch);
                                     }
                                     next.mutable_states()->Swap(&states);
                                     result.hashes = stretch.hashes();
                                     return absl::OkStatus();
                                   }));
  return result;
}

// A hash does not depend on what is recorded, so this records as little as it can.
absl::StatusOr<Recomputed> ComputeHash(v1::Task task, Watch& watch) {
  v1::Record& record = *task.mutable_block()->mutable_record();
  record.set_series(false);
  record.set_every(task.block().end_step());
  DEME_ASSIGN_OR_RETURN(const v1::Stretch stretch, Compute(task, watch));
  return Recomputed{stretch.hashes()};
}

class Pipeline final : public results::Reader {
 public:
  Pipeline(const Design& design, const StretchSource& stored, RecomputationPlan plan)
      : design_(design), stored_(stored), plan_(std::move(plan)), idle_threads_(plan_.threads) {}
  ~Pipeline() override { watch_.Abandon(); }

  absl::Status AddBlock(const results::Condition& condition,
                        const results::StoredBlock& block) override {
    if (block.status == results::RunStatus::kFailed) return absl::OkStatus();
    v1::Task task;
    v1::BlockTask& wanted = *task.mutable_block();
    *wanted.mutable_model() = condition.settings;
    wanted.set_seed(design_.experiment().seed());
    *wanted.mutable_record() = design_.experiment().record();
    *wanted.mutable_block() = block.block;
    wanted.set_end_step(block.last->end_step());
    if (!plan_.pick_next_run) return Start(task, block.last->hashes());

    wanted.mutable_block()->set_runs(1);
    for (int64_t run = 0; run < block.block.runs(); ++run) {
      if (!plan_.pick_next_run()) continue;
      wanted.mutable_block()->set_first_replicate(block.block.first_replicate() + run);
      DEME_RETURN_IF_ERROR(Start(task, std::string(block.Hash(run))));
    }
    return absl::OkStatus();
  }

  absl::Status EndJob() override { return Drain(0); }

 private:
  struct Pending {
    v1::Block block;
    std::string stored_hashes;
    std::future<absl::StatusOr<Recomputed>> result;
  };

  absl::Status Start(const v1::Task& task, std::string stored_hashes) {
    idle_threads_.Acquire();
    const auto compute = [this, task] {
      absl::StatusOr<Recomputed> result =
          plan_.pick_next_run ? ComputeHash(task, watch_) : ComputeBlock(task, stored_, watch_);
      idle_threads_.Release();
      return result;
    };
    queue_.push_back(
        {task.block().block(), std::move(stored_hashes), std::async(std::launch::async, compute)});
    return Drain(size_t{4} * plan_.threads);
  }

  // Reports what is ready, and waits until at most `most_left` tasks are pending.
  absl::Status Drain(size_t most_left) {
    for (; !queue_.empty(); queue_.pop_front()) {
      Pending& pending = queue_.front();
      if (queue_.size() <= most_left &&
          pending.result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        break;
      }
      DEME_ASSIGN_OR_RETURN(Recomputed result, pending.result.get());
      Report(pending, std::move(result));
    }
    return absl::OkStatus();
  }

  void Report(const Pending& pending, Recomputed result) const {
    constexpr size_t kSize = CourseHash::kSize;
    const std::string& stored = pending.stored_hashes;
    result.hashes.resize(stored.size());
    for (int64_t run = 0; run < pending.block.runs(); ++run) {
      plan_.on_run(pending.block.condition(), pending.block.first_replicate() + run,
                   result.hashes.compare(run * kSize, kSize, stored, run * kSize, kSize) == 0);
    }
    if (!result.same_records && result.hashes == stored) plan_.on_wrong_record(pending.block);
  }

  const Design& design_;
  const StretchSource& stored_;
  RecomputationPlan plan_;
  Abandonment watch_;
  Semaphore idle_threads_;
  // Last, so that its threads end before what they use.
  std::deque<Pending> queue_;
};

}  // namespace

std::unique_ptr<results::Reader> Recomputation(const Design& design, const StretchSource& stored,
                                               RecomputationPlan plan) {
  return std::make_unique<Pipeline>(design, stored, std::move(plan));
}

}  // namespace deme
