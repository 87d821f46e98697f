#include "core/ecosystem/walk.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/ecosystem/walk.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace deme::ecosystem::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void PlanWalksOnTarget(int count, const Batch<float>& strides,
                       const Batch<float>& squared_distances, float reach, WalkPlans& plans) {
  const hn::CappedTag<double, 4> doubles;
  const hn::Rebind<float, decltype(doubles)> floats;
  const hn::Rebind<int32_t, decltype(doubles)> integers;
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(doubles))) {
    const auto stride = hn::LoadU(floats, &strides[i]);
    const auto distance = hn::Sqrt(hn::LoadU(floats, &squared_distances[i]));
    const auto share =
        hn::IfThenElseZero(hn::Gt(distance, hn::Zero(floats)), hn::Div(stride, distance));
    hn::StoreU(share, floats, &plans.share[i]);

    // This agrees exactly with `IsInReach`: a quotient of such numbers cannot round up to a whole
    // number while it is below 2^28, which `kMaxWalkTicks` sees to.
    const auto gap = hn::Sub(hn::PromoteTo(doubles, distance), hn::Set(doubles, reach));
    const auto quotient = hn::Div(hn::Max(gap, hn::Zero(doubles)), hn::PromoteTo(doubles, stride));
    hn::StoreU(hn::Add(hn::DemoteTo(integers, quotient), hn::Set(integers, 1)), integers,
               &plans.steps[i]);
  }
}

}  // namespace deme::ecosystem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::ecosystem {

HWY_EXPORT(PlanWalksOnTarget);

void PlanWalks(int count, const Batch<float>& stride, const Batch<float>& squared_distance,
               float reach, WalkPlans& plans) {
  HWY_DYNAMIC_DISPATCH(PlanWalksOnTarget)(count, stride, squared_distance, reach, plans);
}

}  // namespace deme::ecosystem
#endif
