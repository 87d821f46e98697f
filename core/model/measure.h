#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/task.pb.h"

namespace deme {

// A named number that each finished run yields, such as `final_seeker` or `best_fitness`.
struct Measure {
  enum class Kind : uint8_t {
    // A value at the run's end. Tables also give its quartiles.
    kFinalValue,
    // A total or a ratio over the run's course.
    kAggregate,
    // 1 or 0, so that its mean is a chance, with a Wilson interval.
    kChance,
  };

  std::string name;
  Kind kind = Kind::kFinalValue;
  // Takes a block's last stretch and a run, counted from the block's first. Gives NaN if that run
  // has no such value, like the lifespan of a species that was never there.
  std::function<double(const v1::Stretch&, int64_t)> value;
};

}  // namespace deme
