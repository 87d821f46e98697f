#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/math/course_hash.h"
#include "core/model/stretch_source.h"
#include "deme/v1/task.pb.h"

namespace deme::results {

struct Condition {
  int64_t index = 0;
  v1::Model settings;
  // Under `Design::columns`.
  std::vector<std::string> cells;
  // A finished run's last day or generation.
  int64_t last_step = 0;
};

enum class RunStatus : uint8_t { kDone, kPartial, kFailed };

// All that is stored of one block.
struct StoredBlock {
  v1::Block block;
  // From step 0, each checked by the model. Empty only if the run failed before its first step.
  std::vector<v1::Stretch> stretches;
  RunStatus status = RunStatus::kPartial;
  std::string failure;
  // Whether it is among the condition's unbroken finished replicates from 0, which are all that
  // statistics use: the runs that happen to end first are not a fair sample.
  bool counted = false;

  // Of a run's course so far, counted from the block's first run. Requires a stretch.
  std::string_view Hash(int64_t run) const {
    return std::string_view(stretches.back().hashes())
        .substr(run * CourseHash::kSize, CourseHash::kSize);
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

struct ConditionRange {
  int64_t first = 0;
  int64_t end = std::numeric_limits<int64_t>::max();
};

// Serves all `readers` from one scan, holding one block at a time. Stretches that do not fit the
// design give DATA_LOSS.
absl::Status ReadResults(const Design& design, const StretchSource& source,
                         const std::vector<Reader*>& readers, ConditionRange range = {});

}  // namespace deme::results
