#pragma once

// Means with 95% intervals. Only the four operations and square roots are used, so equal values in
// equal order give the same bits on any machine.

#include <cstdint>
#include <limits>

namespace deme::stats {

// Stands for a statistic that the data do not define, such as the spread of one value.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

struct Interval {
  double low = kMissing;
  double high = kMissing;
};

struct Estimate {
  int64_t n = 0;
  double mean = kMissing;
  // Of the sample, with n - 1 degrees of freedom.
  double sd = kMissing;
  Interval interval;
};

// `centre` give or take Student's critical value times `standard_error`.
Interval StudentInterval(double centre, double standard_error, double degrees_of_freedom);

// Wilson's score interval for a chance.
Interval WilsonInterval(int64_t successes, int64_t n);

// Of values that come one at a time.
class Moments {
 public:
  // Passes over `kMissing`.
  void Add(double value);

  int64_t n() const { return n_; }
  double min() const { return min_; }
  double max() const { return max_; }

  // With Student's interval.
  Estimate Mean() const;
  // With Wilson's interval. Every value was 0 or 1.
  Estimate Chance() const;

 private:
  Estimate WithoutInterval() const;

  int64_t n_ = 0;
  double min_ = kMissing;
  double max_ = kMissing;
  // The mean comes from the plain sum, which is exact for counts.
  double sum_ = 0;
  // The spread comes from Welford's recurrence, which does not cancel.
  double running_mean_ = 0;
  double squared_deviations_ = 0;
};

// Of whole numbers that come as sums. These merge exactly, so grouping and order do not matter.
class ExactMoments {
 public:
  void Add(int64_t n, uint64_t sum, uint64_t sum_of_squares) {
    n_ += n;
    sum_ += sum;
    sum_of_squares_ += sum_of_squares;
  }

  // With Student's interval.
  Estimate Mean() const;

 private:
  __uint128_t sum_ = 0;
  __uint128_t sum_of_squares_ = 0;
  int64_t n_ = 0;
};

// `part / whole`, or `kMissing` if there is no whole.
template <typename Part, typename Whole>
double Ratio(Part part, Whole whole) {
  return whole == 0 ? kMissing : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace deme::stats
