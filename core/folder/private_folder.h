#pragma once

#include <filesystem>

#include "core/base/status.h"

namespace deme {

// Closes an existing data folder, and any store in it, to other accounts. One that holds other
// folders too, as a home does, stays readable. One that is shared, as /tmp is, is refused.
absl::Status MakeDataFolderPrivate(const std::filesystem::path& folder);

}  // namespace deme
