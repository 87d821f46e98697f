#pragma once

// The key `target`, which compares each run's series with observed ones.

#include "core/model/model.h"

namespace deme {

// The root of the mean squared difference, over every value of the target.
inline constexpr char kTargetError[] = "target_error";

// Of a run whose stretch has passed `CheckRecord`.
inline double TargetError(const v1::Stretch& stretch, int64_t run) {
  return stretch.target_errors(static_cast<int>(run));
}

// The same model, but with that measure first.
Model WithTarget(const Model& subject);

}  // namespace deme
