#pragma once

#include "core/results/reporting.h"

namespace deme {

// The tables, overview and views of any model that uses the plain record. Its columns are the
// measures of an experiment's settings before any condition changes them, and the first measure is
// the main one.
const Reporting& PlainReporting();

}  // namespace deme
