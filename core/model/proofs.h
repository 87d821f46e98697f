#pragma once

#include <vector>

#include "core/base/status.h"
#include "deme/v1/worker.pb.h"

namespace deme {

// Computes the `Proof` of every engine.
absl::StatusOr<std::vector<v1::ModelProof>> ProveModels();

// Those of `offered` whose engines this program has too. Fails if one of them lacks the golden
// hash, or if there are none.
absl::StatusOr<std::vector<v1::ModelProof>> CheckProofs(const std::vector<v1::ModelProof>& offered);

}  // namespace deme
