#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>

#include "core/base/status.h"
#include "deme/v1/task.pb.h"

namespace deme {

struct ScanOptions {
  int64_t first_condition = 0;
  int64_t end_condition = std::numeric_limits<int64_t>::max();
  // Only blocks that have a replicate in this range.
  int64_t first_replicate = 0;
  int64_t end_replicate = std::numeric_limits<int64_t>::max();
  // Only stretches that have a step in this range, and failures within it.
  int64_t first_step = 0;
  int64_t end_step = std::numeric_limits<int64_t>::max();
  // Gives each block's last stretch its states.
  bool with_states = false;
};

// The stored results of one job. A scan holds no lock while it visits, and little memory.
class StretchSource {
 public:
  using Visitor = std::function<absl::Status(const v1::Stretch&)>;

  virtual ~StretchSource() = default;

  // Visits in order of condition, first replicate and first step, and stops at a visitor's error.
  // Blocks never overlap, but an unfinished job has gaps between them. A block's stretches follow
  // each other from step 0 without a gap; a failure, if any, comes last.
  virtual absl::Status Scan(const ScanOptions& options, const Visitor& visit) const = 0;

  // Some bytes of a serialised stretch, where they begin, and the size of all of it.
  using BytesVisitor =
      std::function<absl::Status(std::string_view bytes, size_t first_byte, size_t size)>;
  // All that a scan with states gives, in parts. A store holds no large stretch whole for it.
  virtual absl::Status Export(const BytesVisitor& visit) const {
    return Scan({.with_states = true}, [&](const v1::Stretch& stretch) {
      return visit(stretch.SerializeAsString(), 0, stretch.ByteSizeLong());
    });
  }
};

// For a reader that finds that a job's stretches were taken back or replaced as it went.
inline absl::Status ResultsChanged() {
  return absl::AbortedError("the job's results changed while they were read; try again");
}

}  // namespace deme
