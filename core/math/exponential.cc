#include "core/math/exponential.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

#include "core/math/elementary.h"

namespace deme {

double Exponential(double x) {
  // ln 2 in two parts. The first is short, so that its multiples are exact.
  constexpr double kLn2High = 0x1.62e42feep-1;
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  constexpr int kTerms = 14;
  x = std::clamp(x, -700.0, 700.0);
  const auto twos = static_cast<int64_t>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
  const double rest =
      (x - static_cast<double>(twos) * kLn2High) - static_cast<double>(twos) * kLn2Low;
  double sum = 1;
  for (int i = kTerms; i > 0; --i) sum = 1 + sum * rest / i;
  return sum * std::bit_cast<double>((twos + 1023) << 52);
}

double Power(double base, double exponent) {
  return base < std::numeric_limits<double>::min() ? 0 : Exponential(exponent * Logarithm(base));
}

}  // namespace deme
