#include "core/models/program/pool.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace deme::program {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kLongestIdle = std::chrono::minutes(1);
constexpr auto kSweepInterval = std::chrono::milliseconds(200);
// For each that has been busy at one time, so that a few jobs can take turns.
constexpr size_t kIdlePerBusy = 3;

struct Entry {
  Process process;
  std::string files_key;
  // Empty unless the program is running.
  std::vector<std::string> arguments;
  Clock::time_point idle_since;
};

// Entries move between lists, so that processes end outside the lock.
using Entries = std::list<Entry>;

class Pool {
 public:
  Pool() {
    std::thread([this] {
      while (true) {
        std::this_thread::sleep_for(kSweepInterval);
        TakeStale();
      }
    }).detach();
  }

  // A list of one.
  Entries Take(const Question& question) {
    const auto fits = [&](const Entry& entry) {
      if (entry.files_key != question.files.key) return false;
      return entry.arguments.empty() || (question.reuse && entry.arguments == question.arguments);
    };
    Entries taken;
    const std::lock_guard lock(mutex_);
    most_busy_ = std::max(most_busy_, ++busy_);
    if (const auto found = std::ranges::find_if(idle_, fits); found != idle_.end()) {
      taken.splice(taken.end(), idle_, found);
    } else {
      taken.emplace_back().files_key = question.files.key;
    }
    return taken;
  }

  void Return(Entries taken) {
    taken.front().idle_since = Clock::now();
    const std::lock_guard lock(mutex_);
    --busy_;
    idle_.splice(idle_.begin(), taken);
    if (idle_.size() > kIdlePerBusy * most_busy_) taken.splice(taken.end(), idle_, --idle_.end());
  }

 private:
  Entries TakeStale() {
    Entries stale;
    const std::lock_guard lock(mutex_);
    for (auto next = idle_.begin(); next != idle_.end();) {
      const auto entry = next++;
      if (!FindParcel(entry->files_key) || Clock::now() - entry->idle_since > kLongestIdle) {
        stale.splice(stale.end(), idle_, entry);
      }
    }
    return stale;
  }

  std::mutex mutex_;
  // The latest first.
  Entries idle_;
  size_t busy_ = 0;
  size_t most_busy_ = 0;
};

// Never destroyed: keepers end their programs when this process ends. A fork, as Python's
// multiprocessing makes, has neither the keepers nor the sweeping thread, and so starts afresh.
Pool& OwnPool() {
  static std::mutex mutex;
  static Pool* pool = nullptr;
  static pid_t owner = 0;
  const std::lock_guard lock(mutex);
  if (std::exchange(owner, getpid()) != getpid()) pool = new Pool;
  return *pool;
}

}  // namespace

absl::StatusOr<Answer> AskAnyProcess(const Question& question, Watch& watch) {
  Pool& pool = OwnPool();
  Entries taken = pool.Take(question);
  Entry& entry = taken.front();
  absl::StatusOr<Answer> answer = entry.process.Ask(question, watch);
  if (!entry.process.is_running()) {
    entry.arguments.clear();
  } else if (entry.arguments.empty()) {
    entry.arguments = question.arguments;
  }
  pool.Return(std::move(taken));
  return answer;
}

}  // namespace deme::program
