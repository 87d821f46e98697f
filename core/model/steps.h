#pragma once

#include <cstdint>
#include <vector>

namespace deme {

// Where a run ends: with `last_step`, or with the first step that uses up its budget. In both
// methods it has done the steps before `end_step`, and has `spent` as in `v1::Stretch`.
struct RunLength {
  int64_t last_step = 0;
  // 0 stands for none.
  int64_t budget = 0;

  bool IsReached(int64_t end_step, int64_t spent) const {
    return end_step > last_step || (budget > 0 && spent >= budget);
  }

  // Its steps after step 0 or, under a budget, a part of that by whichever limit is nearer.
  int64_t Progress(int64_t end_step, int64_t spent) const;
  int64_t WholeProgress() const { return budget > 0 ? budget : last_step; }
};

// The steps of [first_step, end_step) for which a stretch has rows: every `every`th, and its last.
// So a stretch's rows do not depend on the planned length of its run.
std::vector<int64_t> RecordedSteps(int64_t first_step, int64_t end_step, int64_t every);

// The multiples of `every` from 0 up to, but not including, `step`.
inline int64_t MultiplesBelow(int64_t step, int64_t every) { return (step + every - 1) / every; }

// The size of `RecordedSteps`, which a stretch from outside must not make us allocate.
inline int64_t CountRecordedSteps(int64_t first_step, int64_t end_step, int64_t every) {
  return MultiplesBelow(end_step - 1, every) - MultiplesBelow(first_step, every) + 1;
}

// Whether tables show `step` of a run that has got as far as `last_step`.
inline bool IsReportedStep(int64_t step, int64_t last_step, int64_t every) {
  return step % every == 0 || step == last_step;
}

}  // namespace deme
