#pragma once

#include <cstdio>
#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// A file's bytes, or a pipe's, up to the limit on size. Errors name `path`.
absl::StatusOr<std::string> ReadBytes(const std::string& path);
// To its end. `name` stands in messages.
absl::StatusOr<std::string> ReadStream(FILE* stream, const std::string& name);

// Text in UTF-8, or in what its byte-order mark says, as UTF-8 with "\n" for every line end.
// Refuses other bytes and control characters, with their line.
absl::StatusOr<std::string> DecodeText(const std::string& bytes, const Place& file);

}  // namespace deme::input
