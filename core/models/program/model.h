#pragma once

#include <string>

#include "core/model/model.h"

namespace deme {

// A user's own simulator, in any language. docs/programs.md describes it.
const Model& ProgramModel();

// What this process starts where `program.python` has its default. Call it before any run.
void SetUsualPython(const std::string& interpreter);

}  // namespace deme
