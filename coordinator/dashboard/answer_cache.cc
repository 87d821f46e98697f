#include "coordinator/dashboard/answer_cache.h"

#include <algorithm>
#include <utility>

namespace deme::dashboard {

absl::StatusOr<std::string> AnswerCache::Get(const std::string& key, Life life, const Maker& make) {
  std::unique_lock lock(mutex_);
  const Answer* kept = nullptr;
  const bool ready = made_.wait_for(lock, kMaxWait, [&] {
    kept = Find(key);
    return kept != nullptr || (making_.size() < kMaxMakers && !making_.contains(key));
  });
  if (kept != nullptr) return kept->text;
  if (!ready) return absl::UnavailableError("the dashboard is busy with other requests");

  making_.insert(key);
  lock.unlock();
  const Clock::time_point start = Clock::now();
  absl::StatusOr<std::string> text = make();
  const Clock::time_point end = Clock::now();
  lock.lock();
  making_.erase(key);
  if (text.ok() && life != Life::kNone) {
    Keep({key, *text,
          life == Life::kBrief ? end + kRestFactor * (end - start) : Clock::time_point::max()});
  }
  made_.notify_all();
  return text;
}

const AnswerCache::Answer* AnswerCache::Find(const std::string& key) {
  const auto found = std::ranges::find(answers_, key, &Answer::key);
  if (found == answers_.end()) return nullptr;
  if (found->expiry < Clock::now()) {
    bytes_ -= found->text.size();
    answers_.erase(found);
    return nullptr;
  }
  answers_.splice(answers_.begin(), answers_, found);
  return &answers_.front();
}

void AnswerCache::Keep(Answer answer) {
  bytes_ += answer.text.size();
  answers_.push_front(std::move(answer));
  while (bytes_ > kMaxBytes || answers_.size() > kMaxAnswers) {
    bytes_ -= answers_.back().text.size();
    answers_.pop_back();
  }
}

}  // namespace deme::dashboard
