#include "tests/benchmarks/divider_bound.h"

#include "core/models/creatures/voxel/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/benchmarks/divider_bound.cc"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include "core/models/creatures/voxel/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

float Divide() {
  StoredFloats springs[110];
  float start = 1;
  for (StoredFloats& spring : springs) spring = All(start += 0.01F);
  for (int step = 0; step < 1680; ++step) {
    for (StoredFloats& spring : springs) spring = All(1.7F) / hn::Sqrt(*spring);
  }
  float sum = 0;
  for (const StoredFloats& spring : springs) sum += spring[0];
  return sum;
}

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::voxel {

HWY_EXPORT(Divide);

float RunDividerBound() { return HWY_DYNAMIC_DISPATCH(Divide)(); }

}  // namespace deme::voxel
#endif
