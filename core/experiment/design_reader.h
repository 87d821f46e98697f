#pragma once

#include <string>
#include <vector>

#include "core/experiment/binder.h"
#include "core/experiment/design_parts.h"

namespace deme::input {

// "ecosystem" or "evolution". Requires an experiment with one of them.
KeyPath ModelKey(const v1::Experiment& experiment);

// A key within the experiment's model, whose name may be left out: `food` is `ecosystem.food`.
absl::StatusOr<KeyPath> ResolveModelKey(const KeyPath& model, const std::string& typed,
                                        const Place& place);

// Refuses a change that names a species which the experiment does not define.
absl::Status CheckSpecies(const Change& change, const v1::Experiment& experiment);

// Reads the binder's `sweep`, `conditions` and `sample.factors` into `parts`, whose experiment is
// otherwise complete. A key that an override has `pinned` is no longer varied.
absl::Status ReadDesign(Binder& binder, const std::vector<KeyPath>& pinned, Design::Parts& parts);

}  // namespace deme::input
