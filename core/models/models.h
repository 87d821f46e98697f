#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/run/model.h"
#include "deme/v1/task.pb.h"
#include "deme/v1/worker.pb.h"

namespace deme {

// Fails if `settings` is of a kind or version that this program does not have.
absl::StatusOr<const Model*> ModelFor(const v1::Model& settings);

// "ecosystem" or "evolution".
std::string ModelName(const v1::Experiment& experiment);

// Computes any task on this thread, in the standard floating-point mode.
absl::StatusOr<v1::TaskResult> Execute(const v1::Task& task, Watch& watch);

// Runs a small, fixed task of every model version.
absl::StatusOr<std::vector<v1::ModelProof>> ProveModels();

// OK if `proofs` has the pinned hash of every model version; otherwise says what is wrong.
absl::Status CheckProofs(const std::vector<v1::ModelProof>& proofs);

}  // namespace deme
