#pragma once

#include <string>

#include "deme/v1/experiment.pb.h"

namespace deme {

// `ReadExperiment` reads either text back to the identical message, if that came from a `Design`.
// Both have the content of the files that the experiment named.

// With every default, as in a manifest.
std::string ExperimentJson(const v1::Experiment& experiment);

// For people to edit: without the keys that have their default.
std::string ExperimentYaml(const v1::Experiment& experiment);

}  // namespace deme
