#pragma once

#include <cstdint>

namespace deme::stats {

// The 97.5% quantiles, which bound 95% intervals. They are rounded to ten significant digits, since
// the library's last digits vary between versions and machines, and tables must not.
double NormalCriticalValue();
double StudentCriticalValue(double degrees_of_freedom);

// Two-sided p-values: twice the smaller tail, and at most 1.
double StudentPValue(double t, double degrees_of_freedom);
// Of so many heads and tails from a fair coin.
double SignTestPValue(int64_t heads, int64_t tails);
// Of Fisher's exact test that two groups have the same chance of success.
double FisherPValue(int64_t successes_a, int64_t n_a, int64_t successes_b, int64_t n_b);

}  // namespace deme::stats
