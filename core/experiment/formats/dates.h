#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace deme::input {

// Whether it can be read as a date, perhaps with a time of day, in at least one way.
bool IsDate(const std::string& text);

// Makes the error about one of the texts.
using DateRefusal = std::function<absl::Status(size_t index, const std::string& cause)>;

// In milliseconds since 1970, on the clock of the earliest. Together the texts must show whether
// the day or the month comes first, if that matters.
absl::StatusOr<std::vector<double>> ReadDates(std::span<const std::string> texts,
                                              const DateRefusal& refuse);

}  // namespace deme::input
