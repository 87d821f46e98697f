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

// In the order of outcomes.csv. Their names depend only on the kind of model and its species.
std::vector<Measure> MeasuresOf(const v1::Model& settings);

// Ignores letter case. Fails with INVALID_ARGUMENT, naming the measures that exist.
absl::StatusOr<Measure> FindMeasure(const v1::Model& settings, const std::string& name);

// Whether, at a quarter of the time step, a finished run's champion is invalid or loses more than a
// fifth of its score.
bool IsStepSensitive(const v1::EvolutionRecord::Champion& champion);

}  // namespace deme
