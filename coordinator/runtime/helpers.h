#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace deme {

// Threads for the coordinator's long work, made as they are needed. The work of one lane, such as a
// job's, takes only a few of them, so it holds up no other lane.
class Helpers {
 public:
  using Work = std::function<void()>;

  ~Helpers() { Stop(); }

  void Post(int64_t lane, Work work);
  // Waits for the work under way, which should watch `stopping`, and starts no more.
  void Stop();
  bool stopping() const { return stop_.stop_requested(); }

 private:
  struct Lane {
    int under_way = 0;
    std::deque<Work> waiting;
  };

  void Serve();

  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::map<int64_t, Lane> lanes_;
  // A lane is here once for each of its works that may start.
  std::deque<int64_t> ready_;
  size_t idle_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace deme
