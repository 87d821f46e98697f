#pragma once

#include <memory>

#include "core/views/job_views.h"

namespace deme::views {

std::unique_ptr<JobViews> EcosystemViews(const Design& design, const StretchSource& source);

}  // namespace deme::views
