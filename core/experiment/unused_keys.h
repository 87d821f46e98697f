#pragma once

// Finds what a user has said to no effect.

#include <vector>

#include "core/base/status.h"
#include "core/experiment/design_parts.h"

namespace deme::input {

struct UnusedKey {
  KeyPath key;
  Place place;
  // Whether the design gives it, rather than the base of all conditions.
  bool is_in_design = false;
  std::string cause;

  absl::Status Error() const { return place.Error(key.text(), cause); }
};

// The keys that are varied, overridden or set off their default, and that no condition uses.
// `changes` are those of the file and then those of the overrides. `parts` is complete.
std::vector<UnusedKey> UnusedKeys(const Design::Parts& parts, const std::vector<Change>& changes);

}  // namespace deme::input
