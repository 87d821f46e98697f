#pragma once

#include "core/results/reporting.h"

namespace deme::optimize {

const Reporting& SearchReporting();

}  // namespace deme::optimize
