#pragma once

// The files that travel with a program.

#include <string>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"
#include "program.pb.h"

namespace deme::program {

// Whether it is a relative path with no part that is empty, `.` or `..`.
bool StaysInFolder(const std::string& name);

// Adds a file without content, unless it is there. Gives the name as it is kept. An error's message
// is only the cause.
absl::StatusOr<std::string> AddFile(const std::string& typed, v1::Program::Files& files);

// A list of names, or of mappings with a `name` and its `text` or `base64`.
const input::FileForm& FilesForm();

}  // namespace deme::program
