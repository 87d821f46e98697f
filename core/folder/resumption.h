#pragma once

#include <filesystem>
#include <optional>

#include "deme/v1/experiment.pb.h"

namespace deme {

// The experiment that a run into `folder` would resume, for `ReadPurpose::continues`. Nothing if
// there is none or it cannot be read, of which the run itself will tell.
std::optional<v1::Experiment> ExperimentToResume(const std::filesystem::path& folder);

}  // namespace deme
