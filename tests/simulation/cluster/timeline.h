#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

namespace deme::simulation {

// Simulated time. Actions due at the same moment run in the order in which they were added.
class Timeline {
 public:
  using Action = std::function<void()>;

  double now() const { return now_; }
  void At(double time, Action action) {
    due_.emplace(std::pair(time, ++added_), std::move(action));
  }
  void After(double seconds, Action action) { At(now_ + seconds, std::move(action)); }

  // Runs for `seconds`, or until `done` holds. Gives whether it does.
  bool Run(double seconds, const std::function<bool()>& done = [] { return false; }) {
    const double end = now_ + seconds;
    while (!done()) {
      if (due_.empty() || due_.begin()->first.first > end) {
        now_ = end;
        return false;
      }
      const auto next = due_.extract(due_.begin());
      now_ = next.key().first;
      next.mapped()();
    }
    return true;
  }

 private:
  double now_ = 0;
  uint64_t added_ = 0;
  std::map<std::pair<double, uint64_t>, Action> due_;
};

}  // namespace deme::simulation
