#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"

namespace deme {

// Stands in for a job's stored results, and computes them again on several threads as it is
// scanned. The callbacks run on the scanning thread, in order of condition and replicate.
class RecomputedSource final : public StretchSource {
 public:
  struct Plan {
    int threads = 1;
    // Without this, all runs are computed and the scan gives the new results. With it, only the
    // runs that it picks are, and the scan gives the stored results.
    std::function<bool()> pick_next_run;
    // Takes each computed run: whether its hash is the stored one.
    std::function<void(int64_t condition, int64_t replicate, bool same)> on_run;
  };

  // Keeps a reference to `design` and `stored`.
  RecomputedSource(const Design& design, const StretchSource& stored, Plan plan)
      : design_(design), stored_(stored), plan_(std::move(plan)) {}

  // Heeds only the range of conditions.
  absl::Status Scan(const ScanOptions& options, const Visitor& visit) const override;

 private:
  const Design& design_;
  const StretchSource& stored_;
  Plan plan_;
};

}  // namespace deme
