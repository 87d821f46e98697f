#pragma once

#include <cstdio>
#include <functional>
#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// A file's bytes, or a pipe's, up to the limit on size. Errors name `path`.
absl::StatusOr<std::string> ReadBytes(const std::string& path);
// To its end. `name` stands in messages.
absl::StatusOr<std::string> ReadStream(FILE* stream, const std::string& name);

// Text as editors and spreadsheets save it (UTF-8 or UTF-16 with or without a byte-order mark, or
// else Windows-1252), as UTF-8 with "\n" for every line end and plain spaces for no-break ones. A
// Markdown fence around it is blanked. Refuses control characters, and damaged UTF-8: a text that
// has both valid characters beyond ASCII and a bad byte.
absl::StatusOr<std::string> DecodeText(const std::string& bytes, const Place& file);

using TextParser = std::function<absl::StatusOr<Node>(const std::string& text)>;

// Decodes and parses. Damaged UTF-8 is let pass if all that is beyond ASCII is in comments.
absl::StatusOr<Node> ParseText(const std::string& bytes, const Place& file,
                               const TextParser& parse);

}  // namespace deme::input
