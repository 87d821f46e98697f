#pragma once

#include <optional>
#include <string_view>

#include "core/base/status.h"
#include "core/models/program/protocol.h"

namespace deme::program {

// As `ReadAnswer`, but gives DATA_LOSS for a text that is not JSON. It keeps nothing but the
// answer.
absl::StatusOr<std::optional<Answer>> ParseAnswer(std::string_view json);

}  // namespace deme::program
