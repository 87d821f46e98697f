#include "core/stats/distributions.h"

#include <algorithm>
#include <array>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/hypergeometric.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <charconv>
#include <cmath>

namespace deme::stats {
namespace {

namespace math = boost::math;
namespace policies = boost::math::policies;

// Errors give NaN or infinity instead of an exception. `long double` differs between processors.
using Policy = policies::policy<policies::domain_error<policies::ignore_error>,
                                policies::overflow_error<policies::ignore_error>,
                                policies::evaluation_error<policies::ignore_error>,
                                policies::promote_double<false>>;
using Student = math::students_t_distribution<double, Policy>;

constexpr double kUpperQuantile = 0.975;

double ToTenDigits(double value) {
  constexpr int kDecimals = 9;
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), value,
                                  std::chars_format::scientific, kDecimals)
                        .ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

double BothTails(double smaller_tail) { return std::min(2 * smaller_tail, 1.0); }

}  // namespace

double NormalCriticalValue() {
  static const double kValue =
      ToTenDigits(math::quantile(math::normal_distribution<double, Policy>(), kUpperQuantile));
  return kValue;
}

double StudentCriticalValue(double degrees_of_freedom) {
  // A table asks for the same few values in row after row.
  struct Known {
    double degrees_of_freedom = -1;
    double value = 0;
  };
  thread_local std::array<Known, 64> cache;
  Known& known = cache[static_cast<uint64_t>(degrees_of_freedom) % cache.size()];
  if (known.degrees_of_freedom != degrees_of_freedom) {
    known = {degrees_of_freedom,
             ToTenDigits(math::quantile(Student(degrees_of_freedom), kUpperQuantile))};
  }
  return known.value;
}

double StudentPValue(double t, double degrees_of_freedom) {
  return BothTails(math::cdf(Student(degrees_of_freedom), -std::abs(t)));
}

double SignTestPValue(int64_t heads, int64_t tails) {
  if (heads == tails) return 1;
  const math::binomial_distribution<double, Policy> coin(static_cast<double>(heads + tails), 0.5);
  return BothTails(math::cdf(coin, static_cast<double>(std::min(heads, tails))));
}

double FisherPValue(int64_t successes_a, int64_t n_a, int64_t successes_b, int64_t n_b) {
  const auto lower_tail = [&](int64_t successes, int64_t n) {
    const math::hypergeometric_distribution<double, Policy> draws(successes_a + successes_b, n,
                                                                  n_a + n_b);
    return math::cdf(draws, static_cast<unsigned>(successes));
  };
  return BothTails(std::min(lower_tail(successes_a, n_a), lower_tail(successes_b, n_b)));
}

}  // namespace deme::stats
