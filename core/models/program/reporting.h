#pragma once

#include "core/results/reporting.h"

namespace deme::program {

// Tables with the columns of core/plain's, for measures and series that only the answers name.
const Reporting& ProgramReporting();

}  // namespace deme::program
