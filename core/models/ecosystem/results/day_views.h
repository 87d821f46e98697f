#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <string>

#include "core/base/status.h"
#include "core/experiment/design.h"

namespace deme::views {

// A run of an ecosystem, or a branch of it.
struct Branch {
  int64_t condition = 0;
  int64_t replicate = 0;
  // "DAY:WHAT:COUNT,...", where WHAT is `food` or a species' number. Empty for the run itself.
  std::string additions;

  bool operator==(const Branch&) const = default;
};

// An experiment file that has the branch among its replicates.
absl::StatusOr<std::string> BranchFile(const Design& design, const Branch& branch);

// Replays a job's runs from their seeds. It remembers where the last few stand, so that the next
// day costs one day. Safe to share between threads.
class DayViews {
 public:
  explicit DayViews(Design design);
  ~DayViews();

  // The script of `day`. If that is too far to reach at once, the answer is {"reached": DAY}, and
  // asking again carries on from there.
  absl::StatusOr<std::string> Day(const Branch& branch, int64_t day);

 private:
  class Cursor;

  // A list of one cursor, which stands before `day`.
  absl::StatusOr<std::list<Cursor>> Take(const Branch& branch, int64_t day);

  Design design_;
  std::mutex mutex_;
  // The last used comes first.
  std::list<Cursor> cursors_;
};

}  // namespace deme::views
