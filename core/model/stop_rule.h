#pragma once

#include <cstdint>
#include <memory>

#include "core/base/status.h"
#include "deme/v1/task.pb.h"

namespace deme {

// Whether `rule` looks at a condition that has this many finished replicates. No block may reach
// across a look.
inline bool IsLook(const v1::StopRule& rule, int64_t replicates) {
  return replicates >= rule.min_replicates() &&
         (replicates - rule.min_replicates()) % rule.step() == 0;
}

// Follows one condition's measure under `stop_when`. Its verdicts are the same on any machine.
class PrecisionGauge {
 public:
  // Fails, naming the measures that exist, if the rule's is not one of them.
  static absl::StatusOr<std::unique_ptr<PrecisionGauge>> Create(const v1::StopRule& rule,
                                                                const v1::Model& settings);
  virtual ~PrecisionGauge() = default;

  // Takes the last stretch of each finished block, in order of replicate from 0.
  virtual void Add(const v1::Stretch& stretch) = 0;
  virtual bool PreciseEnough() const = 0;
};

}  // namespace deme
