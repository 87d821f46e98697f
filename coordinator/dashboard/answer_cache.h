#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <set>
#include <string>

#include "core/base/status.h"

namespace deme::dashboard {

// Keeps browsers from taking the coordinator's processor: answers are made one or two at a time,
// once for all who ask, and a running job's are made again only after a rest.
class AnswerCache {
 public:
  using Maker = std::function<absl::StatusOr<std::string>()>;

  enum class Life {
    // Until the key changes.
    kLasting,
    // For `kRestFactor` times as long as it took to make.
    kBrief,
    kNone,
  };

  static constexpr int kMaxMakers = 2;
  static constexpr int kRestFactor = 10;
  static constexpr size_t kMaxBytes = size_t{32} << 20;
  static constexpr size_t kMaxAnswers = 512;
  static constexpr std::chrono::seconds kMaxWait{20};

  // UNAVAILABLE if no maker comes free within `kMaxWait`. Errors are not kept.
  absl::StatusOr<std::string> Get(const std::string& key, Life life, const Maker& make);

 private:
  using Clock = std::chrono::steady_clock;

  struct Answer {
    std::string key;
    std::string text;
    Clock::time_point expiry;
  };

  const Answer* Find(const std::string& key);
  void Keep(Answer answer);

  std::mutex mutex_;
  std::condition_variable made_;
  std::set<std::string> making_;
  // The last used comes first.
  std::list<Answer> answers_;
  size_t bytes_ = 0;
};

}  // namespace deme::dashboard
