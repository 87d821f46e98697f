#pragma once

#include "core/results/reporting.h"

namespace deme {

const Reporting& CreaturesReporting();

}  // namespace deme
