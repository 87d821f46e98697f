#pragma once

#include <nanobind/nanobind.h>

#include "core/results/overview.h"
#include "deme/v1/job.pb.h"

namespace deme::python {

// What python/deme/_results.py knows of a folder without reading a table.
nanobind::object Describe(const v1::JobStatus& status, const v1::Experiment& experiment,
                          const results::Overview& overview);

}  // namespace deme::python
