#pragma once

#include <functional>
#include <string>

#include "core/base/status.h"

namespace deme::cli {

// Puts what `produce` gives in the file `out`, or in the one that it links to. That has either its
// old bytes or all of the new ones, however this process ends.
absl::Status Replace(const std::string& out,
                     const std::function<absl::StatusOr<std::string>()>& produce);

}  // namespace deme::cli
