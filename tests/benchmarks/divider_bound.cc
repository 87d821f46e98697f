#include "tests/benchmarks/divider_bound.h"

#include <numeric>

#include "core/models/creatures/voxel/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/benchmarks/divider_bound.cc"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "core/models/creatures/voxel/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

int Divide(float& sum) {
  StoredFloats springs[110];
  float start = 1;
  for (StoredFloats& spring : springs) spring = All(start += 0.01F);
  for (int step = 0; step < 1680; ++step) {
    for (StoredFloats& spring : springs) spring = All(1.7F) / hn::Sqrt(*spring);
  }
  for (const StoredFloats& spring : springs) sum += spring[0];
  return kLanes;
}

}  // namespace deme::voxel::HWY_NAMESPACE

namespace deme::gym::HWY_NAMESPACE {

double DivideSteps(int steps) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::ScalableTag<double> kTag;
  constexpr size_t kCount = size_t{110} * 4;
  HWY_ALIGN double springs[kCount];
  double start = 1;
  for (double& spring : springs) spring = start += 0.01;
  for (int substep = 0; substep < 30 * steps; ++substep) {
    for (double* spring = springs; spring < springs + kCount; spring += hn::Lanes(kTag)) {
      hn::Store(hn::Div(hn::Set(kTag, 1.7), hn::Sqrt(hn::Load(kTag, spring))), kTag, spring);
    }
  }
  return std::accumulate(springs, springs + kCount, 0.0);
}

}  // namespace deme::gym::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::voxel {

HWY_EXPORT(Divide);

int RunDividerBound(float& sum) { return HWY_DYNAMIC_DISPATCH(Divide)(sum); }

}  // namespace deme::voxel

namespace deme::gym {

HWY_EXPORT(DivideSteps);

double RunStepsDividerBound(int steps) { return HWY_DYNAMIC_DISPATCH(DivideSteps)(steps); }

}  // namespace deme::gym
#endif
