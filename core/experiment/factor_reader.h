#pragma once

#include "core/base/status.h"
#include "core/experiment/key_path.h"

namespace deme::input {

// Reads a factor's `scale`, `whole` and, if it is searched, `size`.
absl::Status ReadFactorOptions(const KeyPath& key, const Node& node, bool is_searched,
                               v1::Sample::Factor& factor);

// Refuses ends that do not suit each other, or those options.
absl::Status CheckRange(const Node& node, bool is_whole, const v1::Sample::Factor& factor);

}  // namespace deme::input
