#pragma once

// The keys that say how to read a target: `target_start`, `target_columns` and `target_missing`.

#include "core/base/status.h"
#include "core/experiment/design_parts.h"

namespace deme::input {

// Applies them, once all of an experiment's keys are known. Doing so again changes nothing.
absl::Status CompleteTarget(const Places& places, v1::Experiment& experiment);

// Gives an experiment that has only a completed target the keys that lead to it.
void RestoreTargetKeys(v1::Experiment& experiment);

// A job whose target is one of `steps` goes on with that, if `wanted` has the same observations.
void KeepStoredTarget(const v1::Experiment& stored, v1::Experiment& wanted);

}  // namespace deme::input
