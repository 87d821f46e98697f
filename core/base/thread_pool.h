#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <memory>

namespace deme {

// Threads that stay between calls, since starting one takes as long as a step of an episode. For
// one caller at a time. After a fork, the child starts threads of its own.
class ThreadPool {
 public:
  // The caller is one of them.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  // Returns once `work` has been called with every index below `count`.
  void Run(size_t count, const std::function<void(size_t)>& work);

 private:
  struct Crew;

  void ForgetParentsCrew();

  int threads_;
  std::unique_ptr<Crew> crew_;
  pid_t owner_ = 0;
};

}  // namespace deme
