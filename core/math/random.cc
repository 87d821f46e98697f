#include "core/math/random.h"

#include <Random123/philox.h>

#include <cmath>

#include "core/math/elementary.h"

namespace deme {

void Random::Refill() {
  const r123::Philox4x64::ctr_type block = r123::Philox4x64()(
      {{counter_[0], counter_[1], counter_[2], counter_[3]}}, {{run_.seed, run_.replicate}});
  for (size_t i = 0; i < block.size(); ++i) {
    words_[2 * i] = static_cast<uint32_t>(block[i]);
    words_[2 * i + 1] = static_cast<uint32_t>(block[i] >> 32);
  }
  ++counter_[0];
  used_ = 0;
}

double Random::Normal() {
  if (has_spare_normal_) {
    has_spare_normal_ = false;
    return spare_normal_;
  }
  while (true) {
    const double x = 2 * Uniform() - 1;
    const double y = 2 * Uniform() - 1;
    const double radius_squared = x * x + y * y;
    if (radius_squared == 0 || radius_squared >= 1) continue;
    const double scale = std::sqrt(-2 * Logarithm(radius_squared) / radius_squared);
    spare_normal_ = y * scale;
    has_spare_normal_ = true;
    return x * scale;
  }
}

}  // namespace deme
