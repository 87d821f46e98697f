#include "core/results/cost_table.h"

#include <algorithm>
#include <vector>

#include "core/results/reporting.h"

namespace deme::results {
namespace {

// The multiples of 1, 2 or 5 times a power of ten, up to the first that is not below `most`.
std::vector<int64_t> RoundCosts(double most, int64_t most_costs) {
  const auto end = static_cast<int64_t>(std::min(most, 1e18));
  int64_t stride = 1;
  for (int i = 0; stride * most_costs < end; ++i) stride = i % 3 == 1 ? stride / 2 * 5 : stride * 2;
  std::vector<int64_t> costs;
  for (int64_t cost = 0; cost < end;) costs.push_back(cost += stride);
  return costs;
}

}  // namespace

CostTable::CostTable(const TableContext& context)
    : ConditionTable(context, {"steps"}),
      course_(*context.design.model().reporting.Costs()),
      sampler_(course_, experiment().record().every()) {
  for (const CostCourse::Curve& curve : course_.curves) AddColumns(EstimateColumns(curve.prefix));
}

void CostTable::Reset(const Condition& /*condition*/) {
  sampler_ = CostSampler(course_, experiment().record().every());
}

absl::Status CostTable::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  if (block.counted || (context().options.live && block.last)) sampler_.Add(block);
  return absl::OkStatus();
}

absl::Status CostTable::EndCondition(const Condition& condition, const RunCounts& /*counts*/) {
  constexpr int64_t kMostCosts = 200;
  const std::vector<int64_t> costs = RoundCosts(sampler_.most_steps(), kMostCosts);
  const size_t curves = course_.curves.size();
  std::vector<stats::Moments> sums(costs.size() * curves);
  DEME_RETURN_IF_ERROR(sampler_.Sample(condition, costs, [&](const CostSampler::Run& run) {
    for (size_t i = 0; i < sums.size(); ++i) {
      const int64_t cost = costs[i / curves];
      const int64_t needed = run.finished ? cost - costs.front() + 1 : cost;
      if (run.steps >= static_cast<double>(needed)) sums[i].Add(run.values[i]);
    }
  }));
  for (size_t place = 0; place < costs.size(); ++place) {
    const auto row = std::span(sums).subspan(place * curves, curves);
    if (std::ranges::all_of(row, [](const stats::Moments& sum) { return sum.n() == 0; })) continue;
    Put(costs[place]);
    for (const stats::Moments& sum : row) Put(sum.Mean());
    DEME_RETURN_IF_ERROR(EndRow());
  }
  return absl::OkStatus();
}

}  // namespace deme::results
