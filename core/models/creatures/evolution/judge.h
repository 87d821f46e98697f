#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "core/models/creatures/evolution/individual.h"
#include "core/models/creatures/evolution/rules.h"
#include "core/models/creatures/voxel/evaluator.h"

namespace deme::evolution {

// All that a search needs to know of one trial.
struct Verdict {
  static Verdict FromCode(float fitness, uint32_t code) {
    return {fitness, static_cast<voxel::Invalid>(code & 3), (code & 4) != 0, code >> 3};
  }

  // Everything but the fitness, as it is sent and hashed.
  uint32_t code() const {
    return static_cast<uint32_t>(invalid) | static_cast<uint32_t>(body_changed) << 2 | niche << 3;
  }
  bool valid() const { return invalid == voxel::Invalid::kNo; }

  float fitness = voxel::kInvalidFitness;
  voxel::Invalid invalid = voxel::Invalid::kNo;
  bool body_changed = false;
  // In a MAP-Elites archive, y * bins + x; otherwise 0.
  uint32_t niche = 0;
};

// Tries creatures. Those of one call share SIMD lanes, whichever runs they belong to.
class Judge {
 public:
  Judge(const Rules& rules, Watch& watch) : rules_(rules), watch_(watch), evaluator_(rules.trial) {}

  // CANCELLED once the watch says so.
  absl::StatusOr<std::vector<Verdict>> Try(std::span<const std::shared_ptr<Individual>> creatures);

 private:
  const Rules& rules_;
  Watch& watch_;
  voxel::Evaluator evaluator_;
};

inline absl::Status Cancelled() { return absl::CancelledError("the task is no longer wanted"); }

}  // namespace deme::evolution
