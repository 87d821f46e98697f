#pragma once

#include <memory>

#include "core/population/problem.h"

namespace deme::optimize {

// The most that a failed candidate's cause takes. The end of a program's log fits in it.
inline constexpr size_t kMaxCauseBytes = 1000;

// Requires valid settings. It serves one run.
std::unique_ptr<population::Problem> MakeProblem(const v1::Model& settings);

}  // namespace deme::optimize
