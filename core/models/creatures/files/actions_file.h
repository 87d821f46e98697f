#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/numpy.h"
#include "core/models/creatures/trial/trial.h"

namespace deme {

// Whether it is a .npy file or an .npz.
bool IsActionsArray(const std::string& bytes);
// Of an .npz, the only array or the one named "actions". An error's message is only the cause.
absl::StatusOr<input::Matrix> ReadActionsArray(const std::string& bytes);

// Such an array or a table of text, with a row for each step and a column for each muscle.
absl::StatusOr<evolution::Actions> ReadActions(const std::string& bytes,
                                               const std::string& file_name, int muscles);

}  // namespace deme
