#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// A file's bytes, or a pipe's, up to the limit on size. Errors name `path`.
absl::StatusOr<std::string> ReadBytes(const std::string& path);

bool IsUtf8(const std::string& text);

// Text as editors and spreadsheets save it (UTF-8 or UTF-16 with or without a byte-order mark, or
// else Windows-1252), as UTF-8 with "\n" for every line end and plain spaces for no-break ones. A
// Markdown fence around it is blanked. Refuses control characters.
absl::StatusOr<std::string> DecodeText(const std::string& bytes, const Place& file);

}  // namespace deme::input
