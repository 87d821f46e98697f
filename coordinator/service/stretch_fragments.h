#pragma once

#include <functional>

#include "core/base/status.h"
#include "core/model/stretch_source.h"
#include "deme/v1/service.pb.h"

namespace deme {

// Gives `write` the fragments of a `v1::JobPart` for each stretch, with its states, and holds none
// of them whole. CANCELLED once that gives false.
absl::Status WriteStretchFragments(const StretchSource& results,
                                   const std::function<bool(const v1::Fragment&)>& write);

}  // namespace deme
