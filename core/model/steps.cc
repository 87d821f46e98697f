#include "core/model/steps.h"

#include <algorithm>

namespace deme {

int64_t RunLength::Progress(int64_t end_step, int64_t spent) const {
  if (IsReached(end_step, spent)) return WholeProgress();
  const int64_t steps = std::max<int64_t>(0, end_step - 1);
  if (budget == 0 || steps == 0) return std::max(steps, spent);
  return std::max(spent, static_cast<int64_t>(__int128_t{budget} * steps / last_step));
}

std::vector<int64_t> RecordedSteps(int64_t first_step, int64_t end_step, int64_t every) {
  std::vector<int64_t> steps;
  const int64_t last_step = end_step - 1;
  const int64_t first_multiple = MultiplesBelow(first_step, every) * every;
  for (int64_t step = first_multiple; step < last_step; step += every) steps.push_back(step);
  if (first_step <= last_step) steps.push_back(last_step);
  return steps;
}

}  // namespace deme
