#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "core/experiment/key_path.h"

namespace deme::input {

// A CSV file of conditions, as the list that an experiment would have in its place. Its columns
// are `name`, `replicates` and keys within `model`.
absl::StatusOr<Node> ReadConditionsTable(const std::string& bytes, const Place& file,
                                         const KeyPath& model);

}  // namespace deme::input
