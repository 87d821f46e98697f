#pragma once

#include "core/experiment/model_schema.h"

namespace deme::input {

// Of `target`. A file is CSV, with a column of steps and one for each series. In an experiment it
// stands as `{steps: [...], series: {NAME: [...]}}`.
const FileForm& TargetForm();

}  // namespace deme::input
