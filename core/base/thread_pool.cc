#include "core/base/thread_pool.h"

#include <unistd.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace deme {

struct ThreadPool::Crew {
  explicit Crew(int helpers) {
    for (int i = 0; i < helpers; ++i) {
      threads.emplace_back([this](const std::stop_token& stop) {
        std::unique_lock lock(mutex);
        while (has_work.wait(lock, stop, [this] { return next < count; })) Help(lock);
      });
    }
  }

  void Help(std::unique_lock<std::mutex>& lock) {
    while (next < count) {
      const size_t index = next++;
      lock.unlock();
      std::exception_ptr error;
      try {
        (*work)(index);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      if (error) thrown = error;
      if (++done == count) is_done.notify_one();
    }
  }

  std::mutex mutex;
  std::condition_variable_any has_work;
  std::condition_variable is_done;
  const std::function<void(size_t)>* work = nullptr;
  size_t count = 0;
  size_t next = 0;
  size_t done = 0;
  std::exception_ptr thrown;
  // Last, so that they end first.
  std::vector<std::jthread> threads;
};

ThreadPool::ThreadPool(int threads) : threads_(threads) {}

ThreadPool::~ThreadPool() { ForgetParentsCrew(); }

// Its threads are not in this process, so they can be neither woken nor joined.
void ThreadPool::ForgetParentsCrew() {
  if (const pid_t self = getpid(); std::exchange(owner_, self) != self)
    std::ignore = crew_.release();
}

void ThreadPool::Run(size_t count, const std::function<void(size_t)>& work) {
  ForgetParentsCrew();
  if (!crew_) crew_ = std::make_unique<Crew>(threads_ - 1);
  Crew& crew = *crew_;
  std::unique_lock lock(crew.mutex);
  crew.work = &work;
  crew.count = count;
  crew.next = crew.done = 0;
  crew.has_work.notify_all();
  crew.Help(lock);
  crew.is_done.wait(lock, [&] { return crew.done == count; });
  if (crew.thrown) std::rethrow_exception(std::exchange(crew.thrown, nullptr));
}

}  // namespace deme
