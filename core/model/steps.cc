#include "core/model/steps.h"

namespace deme {

std::vector<int64_t> RecordedSteps(int64_t first_step, int64_t end_step, int64_t every) {
  std::vector<int64_t> steps;
  const int64_t last_step = end_step - 1;
  const int64_t first_multiple = (first_step + every - 1) / every * every;
  for (int64_t step = first_multiple; step < last_step; step += every) steps.push_back(step);
  if (first_step <= last_step) steps.push_back(last_step);
  return steps;
}

}  // namespace deme
