#include "worker/engine.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/model/parcel.h"
#include "worker/slot.h"
#include "worker/turns.h"

namespace deme {
namespace {

using Clock = Slot::Clock;
using Lock = std::unique_lock<std::mutex>;

constexpr auto kBusyHeartbeat = std::chrono::milliseconds(200);
constexpr auto kIdleHeartbeat = std::chrono::seconds(1);
// The longest that a result waits for others to share its report.
constexpr auto kBatchDelay = std::chrono::milliseconds(20);
// After an urgent task the next is usually one round trip away, sooner than a sleeping core wakes.
constexpr auto kSpin = std::chrono::microseconds(400);
constexpr auto kTimeToStop = std::chrono::seconds(2);
// A task that has not ended this long after its recall has hung, and is handed back.
constexpr double kLongestRecallSeconds = 5;
// Leaves room in a message for other results.
constexpr size_t kMaxResultBytes = size_t{1} << 30;

struct HeldLease {
  v1::Lease lease;
  Clock::time_point received;
};

struct Finished {
  v1::Completion completion;
  Clock::time_point received;
};

v1::Completion Compute(const Executor& executor, const v1::Lease& lease, Slot& slot) {
  v1::Completion completion;
  completion.set_lease(lease.id());
  try {
    absl::StatusOr<v1::TaskResult> result = executor(lease.task(), slot);
    if (!result.ok()) {
      completion.set_error(MessageOf(result.status()));
    } else if (result->ByteSizeLong() > kMaxResultBytes) {
      completion.set_error("the result has over 1 GiB");
    } else {
      if (!result->stretch().failure().empty()) {
        completion.mutable_next_run_error()->swap(*result->mutable_stretch()->mutable_failure());
      }
      *completion.mutable_result() = *std::move(result);
    }
  } catch (const std::bad_alloc&) {
    completion.set_error("the worker ran out of memory");
  }
  // Whatever stops a worker may have killed its program too, so that is no failure.
  if (slot.recalled()) {
    completion.clear_error();
    completion.clear_next_run_error();
    if (completion.result().has_headway())
      completion.mutable_result()->mutable_headway()->clear_failure();
  }
  completion.set_cpu_seconds(slot.CpuSeconds());
  completion.set_run_seconds(slot.RunSeconds());
  return completion;
}

}  // namespace

class Engine::State : public std::enable_shared_from_this<State> {
 public:
  State(int threads, Executor executor, Sink sink)
      : executor_(std::move(executor)), sink_(std::move(sink)), turns_(threads) {}

  void Start(int threads) {
    const Lock lock(mutex_);
    for (int i = 0; i < threads; ++i) AddThread();
    timer_ = std::thread([self = shared_from_this()] { self->KeepTime(); });
  }

  void Stop() {
    Lock lock(mutex_);
    closed_ = true;
    Forget(lock);
    work_.notify_all();
    tick_.notify_all();
    settled_.wait_for(lock, kTimeToStop, [this] { return !AnyBusy(); });
    for (size_t i = 0; i < threads_.size(); ++i) {
      if (slots_[i].busy()) threads_[i].detach();
    }
    lock.unlock();
    for (std::thread& thread : threads_) {
      if (thread.joinable()) thread.join();
    }
    timer_.join();
  }

  void Take(v1::Orders orders) {
    Lock lock(mutex_);
    if (closed_) return;
    if (!orders.revoked().empty()) Revoke({orders.revoked().begin(), orders.revoked().end()});
    for (const std::string& key : orders.released_parcels()) parcels_.erase(key);
    for (std::string& bytes : *orders.mutable_parcels()) {
      const std::shared_ptr<const Parcel> parcel = HoldParcel(std::move(bytes));
      parcels_[parcel->key] = parcel;
    }
    const Clock::time_point now = Clock::now();
    for (v1::Lease& lease : *orders.mutable_leases()) {
      const size_t rank = lease.interrupts() ? kInterrupting : lease.urgent() ? kUrgent : kOrdinary;
      queues_[rank].push_back({std::move(lease), now});
    }
    if (!orders.withdrawn().empty())
      Withdraw({orders.withdrawn().begin(), orders.withdrawn().end()});
    if (!orders.recalled().empty()) Recall({orders.recalled().begin(), orders.recalled().end()});
    AddSpareThreads();
    // Spinning threads are let go only after the unlock, lest they fall asleep on the mutex.
    lock.unlock();
    arrivals_.fetch_add(1, std::memory_order_relaxed);
    for (int i = 0; i < orders.leases_size(); ++i) work_.notify_one();
  }

  void DropAll() {
    Lock lock(mutex_);
    Forget(lock);
  }

  void Leave() {
    Lock lock(mutex_);
    if (closed_ || std::exchange(leaving_, true)) return;
    for (Slot& slot : slots_) slot.Recall();
    settled_.wait(lock, [this] { return std::ranges::none_of(slots_, IsAnswerable); });
    closed_ = true;
    v1::Report report = MakeReport();
    report.clear_running();
    report.set_leaving(true);
    Forget(lock);
    lock.unlock();
    sink_(std::move(report));
  }

  double IdleSeconds() {
    const Lock lock(mutex_);
    return AnyBusy() || Queued() > 0 ? 0 : SecondsSince(last_busy_);
  }

  double StuckSeconds() {
    const Lock lock(mutex_);
    double longest = 0;
    for (const Slot& slot : slots_) longest = std::max(longest, slot.SecondsSinceDropped());
    return longest;
  }

 private:
  // The queues, in the order in which they are served.
  static constexpr size_t kInterrupting = 0;
  static constexpr size_t kUrgent = 1;
  static constexpr size_t kOrdinary = 2;

  static bool IsAnswerable(const Slot& slot) { return slot.busy() && !slot.dropped(); }

  void AddThread() {
    if (slots_.size() == threads_.size()) slots_.emplace_back(mutex_);
    threads_.emplace_back([self = shared_from_this(), &slot = slots_.back()] { self->Work(slot); });
  }

  // A suspended task keeps its thread, so one that interrupts it needs another.
  void AddSpareThreads() {
    try {
      while (threads_.size() < turns_.size() + queues_[kInterrupting].size()) AddThread();
    } catch (const std::system_error&) {
      return;  // The lease then starts when a thread comes free.
    }
  }

  bool CanStart() const {
    return !leaving_ && (!queues_[kInterrupting].empty() || (turns_.has_room() && Queued() > 0));
  }

  void Work(Slot& slot) {
    Lock lock(mutex_);
    while (true) {
      work_.wait(lock, [this] { return closed_ || CanStart(); });
      if (closed_) return;
      auto& queue = *std::ranges::find(queues_, false, &std::deque<HeldLease>::empty);
      HeldLease held = std::move(queue.front());
      queue.pop_front();
      slot.Begin(held.lease);
      turns_.Add(&slot);
      if (turns_.crowded()) ShareTurns();
      if (held.lease.interrupts() && CanStart()) work_.notify_one();
      lock.unlock();

      v1::Completion completion = Compute(executor_, held.lease, slot);
      held.lease.clear_task();

      lock.lock();
      slot.End();
      const bool was_crowded = turns_.crowded();
      turns_.Remove(&slot);
      if (was_crowded) ShareTurns();
      last_busy_ = Clock::now();
      if (slot.dropped() || leaving_) settled_.notify_all();
      if (slot.dropped()) continue;
      const bool urgent = held.lease.urgent();
      Hand({std::move(completion), held.received},
           urgent || held.lease.interrupts() || slot.recalled(), lock);
      if (urgent && Queued() == 0 && turns_.has_room()) Spin(lock);
    }
  }

  void ShareTurns() {
    turns_.Rotate([](const Slot* slot) { return slot->RunSeconds(); });
    turns_.ForEach([](Slot* slot, bool must_wait) { slot->SetWaiting(must_wait); });
  }

  void Withdraw(const std::unordered_set<uint64_t>& ids) {
    for (std::deque<HeldLease>& queue : queues_) {
      std::erase_if(queue, [&](const HeldLease& held) {
        if (ids.contains(held.lease.id())) HandBack(held.lease.id());
        return ids.contains(held.lease.id());
      });
    }
  }

  void Recall(const std::unordered_set<uint64_t>& ids) {
    Withdraw(ids);
    for (Slot& slot : slots_) {
      if (ids.contains(slot.lease())) slot.Recall();
    }
  }

  void HandBack(uint64_t id) {
    Finished& nothing = finished_.emplace_back();
    nothing.completion.set_lease(id);
    batch_due_ = nothing.received = Clock::now();
    tick_.notify_one();
  }

  void DropHungTasks() {
    for (Slot& slot : slots_) {
      if (!IsAnswerable(slot) || slot.SecondsSinceRecall() < kLongestRecallSeconds) continue;
      slot.Drop();
      HandBack(slot.lease());
      settled_.notify_all();
    }
  }

  // Only a report brings more leases, so results are held back only while plenty are queued.
  void Hand(Finished finished, bool urgent, Lock& lock) {
    finished_.push_back(std::move(finished));
    if (urgent || finished_.size() * 4 >= Queued()) {
      Report(lock);
    } else if (finished_.size() == 1) {
      batch_due_ = Clock::now() + kBatchDelay;
      tick_.notify_one();
    }
  }

  void Spin(Lock& lock) {
    const uint64_t seen = arrivals_.load(std::memory_order_relaxed);
    lock.unlock();
    const Clock::time_point end = Clock::now() + kSpin;
    while (arrivals_.load(std::memory_order_relaxed) == seen && Clock::now() < end) {
      std::this_thread::yield();
    }
    lock.lock();
  }

  void KeepTime() {
    Lock lock(mutex_);
    while (!closed_) {
      if (turns_.crowded()) ShareTurns();
      DropHungTasks();
      const Clock::time_point now = Clock::now();
      Clock::time_point due = last_report_ + (AnyBusy() ? kBusyHeartbeat : kIdleHeartbeat);
      if (!finished_.empty()) due = std::min(due, batch_due_);
      if (due <= now && !reporting_) {
        Report(lock);
      } else {
        // Starting a task does not wake this thread, so it never sleeps past a busy heartbeat.
        tick_.wait_until(lock,
                         due <= now ? now + kBatchDelay : std::min(due, now + kBusyHeartbeat));
      }
    }
  }

  // If another thread is in the sink, that one makes this report too, so that nobody waits.
  void Report(Lock& lock) {
    report_wanted_ = true;
    if (std::exchange(reporting_, true)) return;
    while (std::exchange(report_wanted_, false) && !closed_) {
      v1::Report report = MakeReport();
      lock.unlock();
      sink_(std::move(report));
      lock.lock();
    }
    reporting_ = false;
    settled_.notify_all();
  }

  v1::Report MakeReport() {
    v1::Report report;
    for (const Slot& slot : slots_) {
      if (IsAnswerable(slot)) slot.Describe(*report.add_running());
    }
    for (Finished& finished : finished_) {
      finished.completion.set_held_seconds(SecondsSince(finished.received));
      *report.add_completions() = std::move(finished.completion);
    }
    finished_.clear();
    last_report_ = Clock::now();
    return report;
  }

  void Revoke(const std::unordered_set<uint64_t>& ids) {
    const auto revoked = [&ids](const HeldLease& held) { return ids.contains(held.lease.id()); };
    for (std::deque<HeldLease>& queue : queues_) std::erase_if(queue, revoked);
    std::erase_if(finished_,
                  [&ids](const Finished& one) { return ids.contains(one.completion.lease()); });
    for (Slot& slot : slots_) {
      if (ids.contains(slot.lease())) slot.Drop();
    }
    // A worker that has lost a race gets no more leases until it shows that it is not frozen.
    last_report_ -= kIdleHeartbeat;
    tick_.notify_one();
  }

  // Also waits out a report under way, since the next coordinator may use the same lease ids.
  void Forget(Lock& lock) {
    queues_ = {};
    parcels_.clear();
    finished_.clear();
    for (Slot& slot : slots_) slot.Drop();
    settled_.wait(lock, [this] { return !reporting_; });
  }

  size_t Queued() const {
    return queues_[kInterrupting].size() + queues_[kUrgent].size() + queues_[kOrdinary].size();
  }
  bool AnyBusy() const { return turns_.size() > 0; }

  const Executor executor_;
  const Sink sink_;
  std::vector<std::thread> threads_;
  std::thread timer_;
  std::atomic<uint64_t> arrivals_ = 0;

  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable tick_;
  // A report has been made, or a dropped task has stopped.
  std::condition_variable settled_;
  std::deque<Slot> slots_;
  Turns<Slot*> turns_;
  std::array<std::deque<HeldLease>, 3> queues_;
  std::map<std::string, std::shared_ptr<const Parcel>> parcels_;
  std::vector<Finished> finished_;
  Clock::time_point batch_due_;
  Clock::time_point last_report_ = Clock::now();
  Clock::time_point last_busy_ = Clock::now();
  bool reporting_ = false;
  bool report_wanted_ = false;
  bool leaving_ = false;
  bool closed_ = false;
};

Engine::Engine(int threads, Executor executor, Sink sink)
    : state_(std::make_shared<State>(threads, std::move(executor), std::move(sink))) {
  state_->Start(threads);
}

Engine::~Engine() { state_->Stop(); }

void Engine::Take(v1::Orders orders) { state_->Take(std::move(orders)); }
void Engine::DropAll() { state_->DropAll(); }
void Engine::Leave() { state_->Leave(); }
double Engine::IdleSeconds() const { return state_->IdleSeconds(); }
double Engine::StuckSeconds() const { return state_->StuckSeconds(); }

}  // namespace deme
