#include "core/math/bulk_draws.h"

#include <array>
#include <cmath>

#include "core/math/elementary.h"
#include "core/math/float_mode.h"

namespace deme {
namespace {

constexpr int kLayerBits = 7;
constexpr int kLayers = 1 << kLayerBits;
// Where the tail starts, exp(-x * x / 2) there, and the area of each layer.
constexpr double kTailStart = 3.4426198558966523;
constexpr double kTailHeight = 0.002669629083902502;
constexpr double kLayerArea = 0.009912563035336455;

// Layers of equal area that cover exp(-x * x / 2). Layer i reaches out to widths[i], and from
// heights[i] up to heights[i + 1]. What the lowest has beyond `kTailStart` stands for the tail.
struct Ziggurat {
  Ziggurat() {
    const StandardFloatMode float_mode;
    for (int i = 2; i < kLayers; ++i) {
      heights[i] = heights[i - 1] + kLayerArea / widths[i - 1];
      widths[i] = std::sqrt(-2 * Logarithm(heights[i]));
    }
    heights[kLayers] = 1;
  }

  std::array<double, kLayers + 1> widths = {kLayerArea / kTailHeight, kTailStart};
  std::array<double, kLayers + 1> heights = {0, kTailHeight};
};

double Tail(Random& random) {
  while (true) {
    const double beyond = -Logarithm(1 - random.Uniform()) / kTailStart;
    if (-2 * Logarithm(1 - random.Uniform()) > beyond * beyond) return kTailStart + beyond;
  }
}

}  // namespace

// Compares 32 uniform numbers with the probability, one binary digit of each at a time. Each digit
// settles half of those that are left.
uint32_t ChanceBits(double probability, Random& random) {
  if (probability >= 1) return ~0U;
  uint32_t below = 0;
  uint32_t unsettled = ~0U;
  for (auto digits = static_cast<uint32_t>(probability * 0x1p32); digits != 0 && unsettled != 0;
       digits <<= 1) {
    const uint32_t differ = unsettled & random.Bits();
    below |= differ * (digits >> 31);
    unsettled &= ~differ;
  }
  return below;
}

double ZigguratNormal(Random& random) {
  static const Ziggurat ziggurat;
  const auto& [widths, heights] = ziggurat;
  while (true) {
    const uint32_t bits = random.Bits();
    const uint32_t layer = bits % kLayers;
    // The other 25 bits give a number between -1 and 1.
    const double x = (((bits >> kLayerBits) + 0.5) * 0x1p-24 - 1) * widths[layer];
    if (std::abs(x) < widths[layer + 1]) return x;
    if (layer == 0) return x < 0 ? -Tail(random) : Tail(random);
    const double y = heights[layer] + random.Uniform() * (heights[layer + 1] - heights[layer]);
    if (Logarithm(y) < -x * x / 2) return x;
  }
}

}  // namespace deme
