#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace deme {

// Which of a worker's started tasks may run, when there are more of them than threads. A new task
// goes first, and any task goes last whenever it has run for a whole turn. So short tasks never
// wait, and long ones share what is left.
template <typename Task>
class Turns {
 public:
  // Enough for a block, which comes back after 2 s.
  static constexpr double kSeconds = 2.25;

  explicit Turns(size_t threads) : threads_(threads) {}

  void Add(Task task) { line_.push_back({task}); }
  void Remove(Task task) {
    std::erase_if(line_, [&](const Entry& entry) { return entry.task == task; });
  }

  // `run_seconds(task)` is how long it has run in all.
  template <typename RunSeconds>
  void Rotate(const RunSeconds& run_seconds) {
    const auto spent = std::stable_partition(line_.begin(), line_.end(), [&](const Entry& entry) {
      return run_seconds(entry.task) >= entry.turn_ends;
    });
    for (auto entry = line_.begin(); entry != spent; ++entry) {
      entry->turn_ends = run_seconds(entry->task) + kSeconds;
    }
  }

  // Calls `visit(task, must_wait)` for each.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (size_t i = 0; i < line_.size(); ++i) visit(line_[i].task, i + threads_ < line_.size());
  }

  size_t size() const { return line_.size(); }
  bool has_room() const { return line_.size() < threads_; }
  bool crowded() const { return line_.size() > threads_; }

 private:
  struct Entry {
    Task task;
    double turn_ends = kSeconds;
  };

  size_t threads_;
  // The last to run comes first.
  std::vector<Entry> line_;
};

}  // namespace deme
