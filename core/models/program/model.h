#pragma once

#include "core/model/model.h"

namespace deme {

// A user's own simulator, in any language. docs/programs.md describes it.
const Model& ProgramModel();

}  // namespace deme
