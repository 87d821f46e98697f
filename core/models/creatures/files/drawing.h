#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

inline constexpr char kNotRows[] = "expected a list for each row, as in [[3, 3], [4, 4]]";

// Whether `text` is a drawing of a body, rather than the name of a file.
bool IsDrawing(const std::string& text);

// The list of rows in a text: a digit or `.` for each cell, a table of numbers, or an array as
// Python writes it. `# ` starts a comment. Lines are counted from `place` if `is_file`.
absl::StatusOr<Node> DrawnRows(const std::string& text, const Place& place, const std::string& key,
                               bool is_file);

}  // namespace deme::input
