#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/math/course_hash.h"
#include "core/model/steps.h"
#include "core/model/stretch_source.h"
#include "deme/v1/task.pb.h"

namespace deme::results {

struct Condition {
  int64_t index = 0;
  const v1::Model& settings;
  // Under `Design::columns`.
  std::vector<std::string> cells;
  // Of a finished run, unless a budget ends it sooner.
  int64_t last_step = 0;
  // Visits the condition's stretches in a range of replicates and steps once more, each checked as
  // before. Readers that need every step use this, since a long run does not fit in memory.
  std::function<absl::Status(ScanOptions, const StretchSource::Visitor&)> rescan;
  // As in `RunShape`.
  int64_t budget = 0;

  bool IsEndedBy(const v1::Stretch& stretch) const {
    return RunLength{last_step, budget}.IsReached(stretch.end_step(), stretch.spent());
  }
};

enum class RunStatus : uint8_t { kDone, kPartial, kFailed };

// How far one block has got.
struct StoredBlock {
  v1::Block block;
  // Its latest stretch, checked by the model. Absent only if the run failed before its first step.
  std::optional<v1::Stretch> last;
  RunStatus status = RunStatus::kPartial;
  std::string failure;
  // Whether it is among the condition's unbroken finished replicates from 0, which are all that
  // statistics use: the runs that happen to end first are not a fair sample. Failed runs of a
  // user's program do not break the row, except under a stopping rule.
  bool counted = false;

  // Of a run's course so far, counted from the block's first run. Requires a stretch.
  std::string_view Hash(int64_t run) const {
    return std::string_view(last->hashes()).substr(run * CourseHash::kSize, CourseHash::kSize);
  }
};

struct RunCounts {
  int64_t counted = 0;
  int64_t done = 0;
  int64_t partial = 0;
  int64_t failed = 0;
  // Whether the stopping rule is met.
  bool precise = false;
  // Whether the condition has every run that it should.
  bool complete = false;
};

// Takes a job's results in order of condition and replicate. Conditions that have no results are
// left out, as are runs beyond those that the stopping rule asks for.
class Reader {
 public:
  virtual ~Reader() = default;

  // Comes first, for a reader that must know something of all that it will be given.
  virtual absl::Status LookAhead(const StretchSource& /*source*/, const ScanOptions& /*range*/) {
    return absl::OkStatus();
  }
  virtual absl::Status BeginJob() { return absl::OkStatus(); }
  // `condition` lasts until `EndCondition` returns.
  virtual absl::Status BeginCondition(const Condition& /*condition*/) { return absl::OkStatus(); }
  virtual absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& /*block*/) {
    return absl::OkStatus();
  }
  virtual absl::Status EndCondition(const Condition& /*condition*/, const RunCounts& /*counts*/) {
    return absl::OkStatus();
  }
  virtual absl::Status EndJob() { return absl::OkStatus(); }
};

// Serves all `readers` from one scan of `range`, holding one stretch at a time. It heeds the
// range's conditions and replicates. Stretches that do not fit the design give DATA_LOSS.
absl::Status ReadResults(const Design& design, const StretchSource& source,
                         const std::vector<Reader*>& readers, const ScanOptions& range = {});

inline ScanOptions OneCondition(int64_t condition, int64_t first_replicate = 0,
                                int64_t end_replicate = std::numeric_limits<int64_t>::max()) {
  return {.first_condition = condition,
          .end_condition = condition + 1,
          .first_replicate = first_replicate,
          .end_replicate = end_replicate};
}

}  // namespace deme::results
