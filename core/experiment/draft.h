#pragma once

#include "core/base/status.h"
#include "core/experiment/binder.h"
#include "core/experiment/design_parts.h"

namespace deme::input {

// Lets the model copy the files that its conditions need into `parts`, whose design has been read.
absl::Status LoadModelFiles(const Loaders& loaders, Design::Parts& parts);

}  // namespace deme::input
