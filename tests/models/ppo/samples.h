#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <vector>

#include "core/math/random.h"

namespace deme::ppo {

// Calls `test` with each of this machine's instruction sets as the best one.
template <typename Test>
void OnEveryTarget(Test test) {
  for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    SCOPED_TRACE(hwy::TargetName(targets & -targets));
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

inline std::vector<float> NormalFloats(size_t count, double sd, Random& random) {
  std::vector<float> numbers(count);
  for (float& number : numbers) number = static_cast<float>(sd * random.Normal());
  return numbers;
}

}  // namespace deme::ppo
