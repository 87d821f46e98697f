#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// Nested lists of numbers as Python prints or takes them: `[[1 2] [3 4]]`, `((1, 2), (3, 4))`,
// `x = np.array([[1., 2.], [3., 4.]], dtype=int8)`. Nothing is evaluated. The first line of `text`
// is at `place`, and `key` stands in messages.
absl::StatusOr<Node> ParsePythonArray(const std::string& text, const Place& place,
                                      const std::string& key);

}  // namespace deme::input
