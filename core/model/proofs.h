#pragma once

#include <vector>

#include "core/base/status.h"
#include "deme/v1/worker.pb.h"

namespace deme {

// Computes the `Proof` of every engine.
absl::StatusOr<std::vector<v1::ModelProof>> ProveModels();

// OK if `proofs` has the golden hash of every engine; otherwise says what is wrong.
absl::Status CheckProofs(const std::vector<v1::ModelProof>& proofs);

}  // namespace deme
