#include "coordinator/runtime/helpers.h"

#include <utility>

namespace deme {
namespace {

constexpr int kThreadsPerLane = 4;
constexpr size_t kThreads = 128;

}  // namespace

void Helpers::Post(int64_t lane, Work work) {
  const std::lock_guard lock(mutex_);
  Lane& its = lanes_[lane];
  its.waiting.push_back(std::move(work));
  if (stopping() || its.under_way + std::ssize(its.waiting) > kThreadsPerLane) return;
  ready_.push_back(lane);
  if (ready_.size() > idle_ && threads_.size() < kThreads) {
    ++idle_;
    threads_.emplace_back([this] { Serve(); });
  }
  posted_.notify_one();
}

void Helpers::Stop() {
  stop_.request_stop();
  std::unique_lock lock(mutex_);
  const std::vector<std::jthread> joined = std::exchange(threads_, {});
  lock.unlock();
}

void Helpers::Serve() {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop_.get_token(), [this] { return !ready_.empty(); }) && !stopping()) {
    const int64_t lane = ready_.front();
    ready_.pop_front();
    Lane& its = lanes_.at(lane);
    Work work = std::move(its.waiting.front());
    its.waiting.pop_front();
    ++its.under_way;
    --idle_;
    lock.unlock();
    std::exchange(work, nullptr)();
    lock.lock();
    ++idle_;
    if (its.under_way-- + std::ssize(its.waiting) > kThreadsPerLane) ready_.push_back(lane);
    if (its.under_way == 0 && its.waiting.empty()) lanes_.erase(lane);
  }
}

}  // namespace deme
