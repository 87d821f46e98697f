#pragma once

#include <memory>

#include "core/views/job_views.h"

namespace deme::optimize {

// A condition's view gains its `goals`, the `front` and, with a target, the `fit` of the best
// candidate of any of its searches.
std::unique_ptr<views::JobViews> ViewsOfSearches(const Design& design, const StretchSource& source);

}  // namespace deme::optimize
