#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/numpy.h"
#include "core/experiment/model_schema.h"
#include "episode.pb.h"

namespace deme::episode {

// Refuses an empty table, and any number that is not finite.
absl::StatusOr<v1::Episode::Actions> CheckedActions(const input::Matrix& table,
                                                    const input::Place& place,
                                                    const std::string& key);

// A .npy file, a list of rows, or as it is written: the number of `columns`, and little-endian
// 64-bit numbers in `base64`. That is exact, and quick to read.
const input::FileForm& ActionsForm();

}  // namespace deme::episode
