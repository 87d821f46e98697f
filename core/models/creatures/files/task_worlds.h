#pragma once

// The worlds of Evolution Gym's tasks, which an experiment holds in the form of that program's
// files.

#include <string>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"

namespace deme::input {

// Stands in for `evolution.worlds` where that is left out.
inline constexpr char kWorldsVariable[] = "DEME_WORLDS";

// Of `evolution.world` and `evolution.worlds`.
const FileForm& TaskWorldForm();
const FileForm& TaskWorldsForm();

// Replaces the folder of `evolution.worlds` with the worlds in it that the conditions' tasks need.
absl::Status LoadTaskWorlds(Draft& draft);

}  // namespace deme::input
