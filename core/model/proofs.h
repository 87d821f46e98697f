#pragma once

#include "core/base/status.h"
#include "deme/v1/worker.pb.h"

namespace deme {

// Adds this program's versions, whether it runs programs, and the `Proof` of every engine.
absl::Status ProveModels(v1::Hello& hello);

// Refuses a worker of another version, or one that lacks a golden hash.
absl::Status CheckProofs(const v1::Hello& hello);

}  // namespace deme
