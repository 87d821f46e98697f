#include "core/results/cost_course.h"

#include <algorithm>
#include <cmath>

#include "core/model/steps.h"
#include "core/stats/estimate.h"

namespace deme::results {

void CostSampler::Add(const StoredBlock& block) {
  blocks_.push_back(
      {block.block.first_replicate(), block.last->end_step(), block.status == RunStatus::kDone});
  for (int run = 0; run < block.block.runs(); ++run)
    most_steps_ = std::fmax(most_steps_, course_->steps(*block.last, run));
}

absl::Status CostSampler::Sample(const Condition& condition, std::span<const int64_t> costs,
                                 const std::function<void(const Run&)>& visit) const {
  if (blocks_.empty()) return absl::OkStatus();
  auto block = blocks_.begin();
  std::vector<Run> runs;
  const auto add = [&](const v1::Stretch& stretch) {
    const int64_t first = stretch.block().first_replicate();
    // A job that is running may have gained blocks and stretches since.
    if (block == blocks_.end() || first != block->first_replicate) return absl::OkStatus();
    while (std::ssize(runs) < stretch.block().runs()) {
      runs.push_back({first + std::ssize(runs), block->finished, 0,
                      std::vector(costs.size() * course_->curves.size(), stats::kMissing)});
    }
    for (int i = 0; i < stretch.block().runs(); ++i)
      AddRows(stretch, i, block->end_step - 1, costs, runs[i]);
    if (stretch.end_step() < block->end_step) return absl::OkStatus();
    std::ranges::for_each(runs, visit);
    runs.clear();
    ++block;
    return absl::OkStatus();
  };
  DEME_RETURN_IF_ERROR(
      condition.rescan({.end_replicate = blocks_.back().first_replicate + 1}, add));
  if (block == blocks_.end()) return absl::OkStatus();
  return ResultsChanged();
}

void CostSampler::AddRows(const v1::Stretch& stretch, int index, int64_t last_step,
                          std::span<const int64_t> costs, Run& run) const {
  const std::vector<double> so_far = course_->steps_so_far(stretch, index);
  const std::vector<int64_t> steps =
      RecordedSteps(stretch.first_step(), stretch.end_step(), record_every_);
  run.steps = course_->steps(stretch, index);
  // Backwards, so that each cost is written once.
  size_t place = costs.size();
  for (int row = static_cast<int>(steps.size()) - 1; row >= 0; --row) {
    if (!IsReportedStep(steps[row], last_step, record_every_)) continue;
    for (; place > 0 && so_far[row] <= static_cast<double>(costs[place - 1]); --place) {
      auto value =
          run.values.begin() + static_cast<ptrdiff_t>((place - 1) * course_->curves.size());
      for (const CostCourse::Curve& curve : course_->curves)
        *value++ = curve.value(stretch, index, row);
    }
  }
}

}  // namespace deme::results
