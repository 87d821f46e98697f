#pragma once

#include <memory>

#include "core/optimize/headway.h"
#include "core/population/problem.h"

namespace deme::optimize {

// The most that a failed candidate's cause takes. The end of a program's log fits in it.
inline constexpr size_t kMaxCauseBytes = 1000;

// Requires valid settings. It serves one run. Without a `headway`, a program that fails once fails
// its candidate.
std::unique_ptr<population::Problem> MakeProblem(const v1::Model& settings, Headway* headway);

}  // namespace deme::optimize
