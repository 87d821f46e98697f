#pragma once

#include "core/experiment/model_schema.h"

namespace deme::input {

// Of `target`. A table, in a file or as a text of several lines, is kept for `CompleteTarget` to
// read. After that it stands as `{time: HEADING, times: [...], series: {COLUMN: [...]}}`.
const FileForm& TargetForm();

}  // namespace deme::input
