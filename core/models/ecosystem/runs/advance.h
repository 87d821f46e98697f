#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "deme/v1/task.pb.h"

namespace deme {

// With at most this many runs in a block, its sums cannot overflow.
inline constexpr int64_t kMaxEcosystemRuns = 100'000;

// `Simulator::Advance` for an ecosystem.
absl::StatusOr<v1::TaskResult> AdvanceEcosystem(const v1::BlockTask& task, Watch& watch);

}  // namespace deme
