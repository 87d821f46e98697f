#pragma once

#include <utility>

#include "core/model/measure.h"
#include "core/stats/estimate.h"
#include "deme/v1/task.pb.h"

namespace deme {

// One measure over a condition's runs, in constant memory.
class MeasureStatistics {
 public:
  explicit MeasureStatistics(Measure measure) : measure_(std::move(measure)) {}

  // Takes the last stretch of each finished block, in order of replicate. `also` sees each value.
  template <typename Also>
  void Add(const v1::Stretch& stretch, const Also& also) {
    for (int64_t run = 0; run < stretch.block().runs(); ++run) {
      const double value = measure_.value(stretch, run);
      moments_.Add(value);
      also(value);
    }
  }
  void Add(const v1::Stretch& stretch) {
    Add(stretch, [](double) {});
  }

  const Measure& measure() const { return measure_; }
  const stats::Moments& moments() const { return moments_; }
  stats::Estimate estimate() const {
    return measure_.kind == Measure::Kind::kChance ? moments_.Chance() : moments_.Mean();
  }

 private:
  Measure measure_;
  stats::Moments moments_;
};

}  // namespace deme
