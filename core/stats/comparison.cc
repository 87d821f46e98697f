#include "core/stats/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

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

double MedianRatio(double baseline, double other) {
  return baseline > 0 ? other / baseline : kMissing;
}

// Comparisons that wait for the intervals of their ratios of medians.
class RatioIntervals {
 public:
  // `result` must last until `Finish`.
  void Add(const Samples& samples, bool paired, Comparison& result) {
    constexpr size_t kMostValues = size_t{1} << 22;
    waiting_[{samples.baseline.size(), samples.other.size(), paired}].push_back(
        {ResampledMedian(samples.baseline), ResampledMedian(samples.other), &result});
    values_ += samples.baseline.size() + samples.other.size() + kResamples;
    if (values_ > kMostValues) Finish();
  }

  void Finish() {
    for (auto& [sizes, group] : std::exchange(waiting_, {})) Resample(sizes, group);
    values_ = 0;
  }

 private:
  // Of both sides, and whether they are paired.
  using Sizes = std::tuple<size_t, size_t, bool>;

  struct Waiting {
    ResampledMedian baseline;
    ResampledMedian other;
    Comparison* result;
    std::vector<double> ratios = {};
  };

  static void Resample(const Sizes& sizes, std::vector<Waiting>& group) {
    const auto [baseline_size, other_size, paired] = sizes;
    Resampler resampler;
    std::vector<uint8_t> of_baseline;
    std::vector<uint8_t> of_other;
    for (int round = 0; round < kResamples; ++round) {
      resampler.Count(baseline_size, of_baseline);
      if (!paired) resampler.Count(other_size, of_other);
      for (Waiting& one : group) {
        one.ratios.push_back(MedianRatio(one.baseline.Of(of_baseline),
                                         one.other.Of(paired ? of_baseline : of_other)));
      }
    }
    for (Waiting& one : group) {
      one.result->median_ratio_interval = PercentileInterval(std::move(one.ratios));
    }
  }

  std::map<Sizes, std::vector<Waiting>> waiting_;
  size_t values_ = 0;
};

void CompareValues(const Samples& samples, bool paired, RatioIntervals& intervals,
                   Comparison& result) {
  result.median_ratio = MedianRatio(result.baseline.median, result.other.median);
  if (result.baseline.n < 2 || result.other.n < 2) return;
  (paired ? PairedTTest : WelchTTest)(samples, result);
  result.effect_size = HedgesG(samples.of_baseline, samples.of_other);
  if (IsPresent(result.median_ratio)) intervals.Add(samples, paired, result);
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

Comparison::Side SideOf(std::span<const double> given, const std::vector<double>& taken,
                        const Estimate& estimate) {
  return {estimate.n, estimate.mean, Median(taken), std::ssize(given),
          std::ssize(given) - std::ranges::count_if(given, IsPresent)};
}

}  // namespace

std::vector<Comparison> CompareEach(std::span<const ComparisonInput> inputs) {
  std::vector<Comparison> results(inputs.size());
  RatioIntervals intervals;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto& [baseline, other, method] = inputs[i];
    const Samples samples = Select(baseline, other, method);
    Comparison& result = results[i];
    result.baseline = SideOf(baseline, samples.baseline, samples.of_baseline);
    result.other = SideOf(other, samples.other, samples.of_other);
    if (result.baseline.n == 0 || result.other.n == 0) continue;
    result.difference = result.other.mean - result.baseline.mean;
    if (method.chances) {
      CompareChances(samples, method.paired, result);
    } else {
      CompareValues(samples, method.paired, intervals, result);
    }
  }
  intervals.Finish();
  return results;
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
