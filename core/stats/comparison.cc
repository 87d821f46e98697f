#include "core/stats/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "core/stats/bootstrap.h"
#include "core/stats/distributions.h"
#include "core/stats/quantiles.h"

namespace deme::stats {
namespace {

// The values that take part, with their estimates.
struct Samples {
  std::vector<double> baseline;
  std::vector<double> other;
  Estimate of_baseline;
  Estimate of_other;
};

double Square(double value) { return value * value; }
bool IsPresent(double value) { return !std::isnan(value); }
double Median(std::vector<double> values) { return Quantile(values, 0.5); }

Estimate EstimateOf(const std::vector<double>& values, bool chances) {
  Moments moments;
  for (const double value : values) moments.Add(value);
  return chances ? moments.Chance() : moments.Mean();
}

Samples Select(std::span<const double> baseline, std::span<const double> other,
               ComparisonMethod method) {
  Samples samples;
  if (method.paired) {
    for (size_t i = 0; i < std::min(baseline.size(), other.size()); ++i) {
      if (!IsPresent(baseline[i]) || !IsPresent(other[i])) continue;
      samples.baseline.push_back(baseline[i]);
      samples.other.push_back(other[i]);
    }
  } else {
    std::ranges::copy_if(baseline, std::back_inserter(samples.baseline), IsPresent);
    std::ranges::copy_if(other, std::back_inserter(samples.other), IsPresent);
  }
  samples.of_baseline = EstimateOf(samples.baseline, method.chances);
  samples.of_other = EstimateOf(samples.other, method.chances);
  return samples;
}

void TTest(double standard_error, double degrees_of_freedom, Comparison& result) {
  if (standard_error == 0) {
    result.interval = {result.difference, result.difference};
    result.p_value = result.difference == 0 ? 1 : 0;
    return;
  }
  result.interval = StudentInterval(result.difference, standard_error, degrees_of_freedom);
  result.p_value = StudentPValue(result.difference / standard_error, degrees_of_freedom);
}

void PairedTTest(const Samples& samples, Comparison& result) {
  Moments differences;
  for (size_t i = 0; i < samples.other.size(); ++i) {
    differences.Add(samples.other[i] - samples.baseline[i]);
  }
  const auto n = static_cast<double>(differences.n());
  TTest(differences.Mean().sd / std::sqrt(n), n - 1, result);
}

void WelchTTest(const Samples& samples, Comparison& result) {
  const Estimate& a = samples.of_baseline;
  const Estimate& b = samples.of_other;
  const double variance_a = Ratio(Square(a.sd), a.n);
  const double variance_b = Ratio(Square(b.sd), b.n);
  const double degrees_of_freedom =
      Ratio(Square(variance_a + variance_b),
            Ratio(Square(variance_a), a.n - 1) + Ratio(Square(variance_b), b.n - 1));
  TTest(std::sqrt(variance_a + variance_b), degrees_of_freedom, result);
}

double HedgesG(const Estimate& a, const Estimate& b) {
  const auto freedom_a = static_cast<double>(a.n - 1);
  const auto freedom_b = static_cast<double>(b.n - 1);
  const double freedom = freedom_a + freedom_b;
  const double pooled = std::sqrt((freedom_a * Square(a.sd) + freedom_b * Square(b.sd)) / freedom);
  return Ratio(b.mean - a.mean, pooled) * (1 - 3 / (4 * freedom - 1));
}

double MedianOfResample(const std::vector<double>& values, const std::vector<uint32_t>& picks,
                        std::vector<double>& scratch) {
  scratch.clear();
  for (const uint32_t pick : picks) scratch.push_back(values[pick]);
  return Quantile(scratch, 0.5);
}

double MedianRatio(double baseline, double other) {
  return baseline > 0 ? other / baseline : kMissing;
}

Interval MedianRatioInterval(const Samples& samples, bool paired) {
  Resampler resampler;
  std::vector<double> scratch;
  std::vector<double> ratios;
  for (int round = 0; round < kResamples; ++round) {
    const std::vector<uint32_t>& picks = resampler.Draw(samples.baseline.size());
    const double baseline = MedianOfResample(samples.baseline, picks, scratch);
    const double other = MedianOfResample(
        samples.other, paired ? picks : resampler.Draw(samples.other.size()), scratch);
    ratios.push_back(MedianRatio(baseline, other));
  }
  return PercentileInterval(std::move(ratios));
}

void CompareValues(const Samples& samples, bool paired, Comparison& result) {
  result.median_ratio = MedianRatio(result.baseline.median, result.other.median);
  if (result.baseline.n < 2 || result.other.n < 2) return;
  (paired ? PairedTTest : WelchTTest)(samples, result);
  result.effect_size = HedgesG(samples.of_baseline, samples.of_other);
  if (IsPresent(result.median_ratio)) {
    result.median_ratio_interval = MedianRatioInterval(samples, paired);
  }
}

// Counts of pairs, indexed [baseline's value][other's value].
using PairCounts = std::array<std::array<int64_t, 2>, 2>;

// The phi coefficient, with the continuity correction of Newcombe's (1998) method 10.
double Correlation(const PairCounts& counts) {
  const auto neither = static_cast<double>(counts[0][0]);
  const auto gained = static_cast<double>(counts[0][1]);
  const auto lost = static_cast<double>(counts[1][0]);
  const auto both = static_cast<double>(counts[1][1]);
  const double margins = (both + lost) * (gained + neither) * (both + gained) * (lost + neither);
  if (margins == 0) return 0;
  double agreement = both * neither - gained * lost;
  if (agreement > 0) agreement = std::max(agreement - (neither + gained + lost + both) / 2, 0.0);
  return agreement / std::sqrt(margins);
}

void CompareChances(const Samples& samples, bool paired, Comparison& result) {
  const Estimate& a = samples.of_baseline;
  const Estimate& b = samples.of_other;
  double correlation = 0;
  if (paired) {
    PairCounts counts{};
    for (int64_t i = 0; i < a.n; ++i) ++counts[samples.baseline[i] != 0][samples.other[i] != 0];
    correlation = Correlation(counts);
    result.p_value = SignTestPValue(counts[0][1], counts[1][0]);
  } else {
    result.p_value = FisherPValue(std::ranges::count(samples.baseline, 1.0), a.n,
                                  std::ranges::count(samples.other, 1.0), b.n);
  }
  const auto reach = [correlation](double x, double y) {
    return std::sqrt(Square(x) - 2 * correlation * x * y + Square(y));
  };
  result.interval = {result.difference - reach(b.mean - b.interval.low, a.interval.high - a.mean),
                     result.difference + reach(b.interval.high - b.mean, a.mean - a.interval.low)};
  result.effect_size = 2 * (std::asin(std::sqrt(b.mean)) - std::asin(std::sqrt(a.mean)));
}

}  // namespace

Comparison Compare(std::span<const double> baseline, std::span<const double> other,
                   ComparisonMethod method) {
  const Samples samples = Select(baseline, other, method);
  Comparison result{
      .baseline = {samples.of_baseline.n, samples.of_baseline.mean, Median(samples.baseline)},
      .other = {samples.of_other.n, samples.of_other.mean, Median(samples.other)}};
  if (result.baseline.n == 0 || result.other.n == 0) return result;
  result.difference = result.other.mean - result.baseline.mean;
  (method.chances ? CompareChances : CompareValues)(samples, method.paired, result);
  return result;
}

std::vector<double> HolmAdjusted(std::span<const double> p_values) {
  std::vector<size_t> order;
  for (size_t i = 0; i < p_values.size(); ++i) {
    if (IsPresent(p_values[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](size_t i) { return p_values[i]; });

  std::vector<double> adjusted(p_values.size(), kMissing);
  auto tests_left = static_cast<double>(order.size());
  double highest = 0;
  for (const size_t i : order) {
    highest = std::clamp(tests_left * p_values[i], highest, 1.0);
    adjusted[i] = highest;
    tests_left -= 1;
  }
  return adjusted;
}

}  // namespace deme::stats
