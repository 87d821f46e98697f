#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace deme {

// Does jobs one after another on a thread of its own, and finishes them all before it goes.
class SerialQueue {
 public:
  void Post(std::function<void()> job) {
    {
      const std::lock_guard lock(mutex_);
      jobs_.push_back(std::move(job));
    }
    posted_.notify_one();
  }

 private:
  void Run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
      std::vector<std::function<void()>> batch = std::exchange(jobs_, {});
      lock.unlock();
      for (std::function<void()>& job : batch) std::exchange(job, nullptr)();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::vector<std::function<void()>> jobs_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace deme
