#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/table.h"

namespace deme::results {

// Some days of one run of an ecosystem.
struct TraceRequest {
  int64_t condition = 0;
  int64_t replicate = 0;
  int64_t first_day = 0;
  int64_t last_day = 0;
};

// A stored run's hash, which covers its course up to a day.
struct StoredCourse {
  int64_t day = 0;
  std::string hash;
};

// The earliest that covers all the days of `request`, or else the latest. Nothing if no day of that
// run is stored.
absl::StatusOr<std::optional<StoredCourse>> FindStoredCourse(const StretchSource& source,
                                                             const TraceRequest& request);

// Computes the run from its seed, and gives `sink` a row for each creature on each day. It holds
// one day at a time. If the run differs from `stored`, gives DATA_LOSS before any row.
absl::Status WriteTrace(const Design& design, const TraceRequest& request,
                        const std::optional<StoredCourse>& stored, RowSink& sink);

}  // namespace deme::results
