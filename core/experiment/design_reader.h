#pragma once

#include <string>
#include <vector>

#include "core/experiment/binder.h"
#include "core/experiment/design_parts.h"

namespace deme::input {

// A key within the experiment's model, whose name may be left out.
absl::StatusOr<KeyPath> ResolveModelKey(const KeyPath& model, const std::string& typed,
                                        const Place& place);

// Refuses a change with a name that the model wants defined, and the experiment does not define.
absl::Status CheckNames(const Change& change, const v1::Experiment& experiment);

// Reads the binder's `sweep`, `conditions` and `factors` into `parts`, whose experiment is
// otherwise complete. An `overridden` key is no longer varied.
absl::Status ReadDesign(Binder& binder, const std::vector<KeyPath>& overridden,
                        Design::Parts& parts);

}  // namespace deme::input
