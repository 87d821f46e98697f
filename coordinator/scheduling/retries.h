#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace deme {

// Where a task stands after the attempts that went wrong.
//
//   kFresh ----lost, or refused----> kRetrying --lost, with one attempt left--> kAlone
//      |                                |                                         | pardoned
//      +--erred--> kErring <--erred, or refused again                        kAloneAgain
class Retries {
 public:
  enum class Fault : uint8_t {
    // Its worker crashed or fell silent, or it made no progress. A neighbour may be to blame.
    kLost,
    // It gave an error of its own.
    kErred,
    // Its result was malformed. The first time, that is put down to the worker and not counted.
    kRefused,
  };

  // Gives whether the task may be tried again. A fault does not count while a copy still runs.
  bool Note(Fault fault, bool has_copy, uint32_t max_attempts) {
    const bool is_first_refusal = fault == Fault::kRefused && stage_ == Stage::kFresh;
    if (!has_copy && !is_first_refusal) ++strikes_;
    if (is_first_refusal) {
      stage_ = Stage::kRetrying;
    } else if (fault != Fault::kLost || stage_ == Stage::kErring) {
      stage_ = Stage::kErring;
    } else {
      stage_ = !has_copy && strikes_ + 1 == max_attempts ? Stage::kAlone : Stage::kRetrying;
    }
    is_last_ = strikes_ + 1 == max_attempts;
    return strikes_ < max_attempts;
  }

  // For a program's task, which may fail for what one worker lacks.
  void NoteWorker(const std::string& worker, double now) {
    if (failed_on_.empty()) first_failed_at_ = now;
    failed_on_.insert(latest_ = worker);
  }

  // The next attempt of a program's task goes to a worker of the least rank that is connected.
  int RankOf(const std::string& worker, double joined_at) const {
    if (failed_on_.contains(worker)) return worker == latest_ ? 3 : 2;
    // A newcomer may be the same bad machine, restarted under another name.
    return is_last_ && !failed_on_.empty() && joined_at > first_failed_at_ ? 1 : 0;
  }

  // For a lost attempt that a task which had just been revoked may have crashed. Gives whether it
  // goes uncounted, which only the first that was made alone does.
  bool Pardon() {
    if (stage_ != Stage::kAlone) return false;
    stage_ = Stage::kAloneAgain;
    return true;
  }

  // Only a fresh task is let loose on two workers at once. Any other goes ahead of its queue.
  bool fresh() const { return stage_ == Stage::kFresh; }
  // Whether its next attempt has a worker to itself, so that no other task can be to blame.
  bool alone() const { return stage_ == Stage::kAlone || stage_ == Stage::kAloneAgain; }

 private:
  enum class Stage : uint8_t { kFresh, kRetrying, kAlone, kAloneAgain, kErring };

  Stage stage_ = Stage::kFresh;
  uint32_t strikes_ = 0;
  bool is_last_ = false;
  std::set<std::string> failed_on_;
  std::string latest_;
  double first_failed_at_ = 0;
};

}  // namespace deme
