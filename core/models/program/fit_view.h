#pragma once

#include <memory>

#include "core/views/job_views.h"

namespace deme::program {

// With a target, a condition's view gains `fit`: the mean course of each series that is compared,
// over the model's times. A summary goes by steps, whose times may differ from run to run.
std::unique_ptr<views::JobViews> ViewsWithFit(const Design& design, const StretchSource& source);

}  // namespace deme::program
