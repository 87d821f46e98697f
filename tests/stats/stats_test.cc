// Expected values come from SciPy 1.10, closed forms, and Newcombe's (1998) worked examples.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "core/math/random.h"
#include "core/stats/comparison.h"
#include "core/stats/distributions.h"
#include "core/stats/estimate.h"
#include "core/stats/quantiles.h"
#include "core/stats/sensitivity.h"
#include "core/stats/survival.h"

namespace deme::stats {
namespace {

using Values = std::vector<double>;

// Student's (1908) hours of sleep gained under two drugs.
const Values kFirstDrug = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
const Values kSecondDrug = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};

testing::AssertionResult IsNear(const Interval& found, double low, double high,
                                double tolerance = 1e-8) {
  if (std::abs(found.low - low) <= tolerance && std::abs(found.high - high) <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it is " << found.low << " to " << found.high;
}

Moments MomentsOf(const Values& values) {
  Moments moments;
  for (const double value : values) moments.Add(value);
  return moments;
}

Values Successes(int successes, int n) {
  Values values(successes, 1);
  values.resize(n, 0);
  return values;
}

TEST(Distributions, CriticalValuesArePinnedToTenDigits) {
  EXPECT_EQ(NormalCriticalValue(), 1.959963985);
  EXPECT_EQ(StudentCriticalValue(1), 12.70620474);
  EXPECT_EQ(StudentCriticalValue(2), 4.302652730);
  EXPECT_EQ(StudentCriticalValue(9), 2.262157163);
  EXPECT_EQ(StudentCriticalValue(199), 1.971956544);
  // This shares a place in the cache with 199.
  EXPECT_EQ(StudentCriticalValue(7.5), 2.333039627);
  EXPECT_EQ(StudentCriticalValue(1e6), 1.959966357);
}

TEST(Distributions, ExactTestsMatchSciPy) {
  EXPECT_NEAR(SignTestPValue(2, 12), 0.012939453125, 1e-12);
  EXPECT_EQ(SignTestPValue(0, 0), 1);
  EXPECT_NEAR(FisherPValue(9, 10, 3, 10), 0.019766611097880443, 1e-12);
  EXPECT_NEAR(FisherPValue(56, 70, 48, 80), 0.012649422259796738, 1e-12);
  EXPECT_NEAR(FisherPValue(500000, 1000000, 501000, 1000000), 0.1577145048697666, 1e-6);
  EXPECT_EQ(FisherPValue(0, 10, 0, 7), 1);
  EXPECT_EQ(FisherPValue(10, 10, 7, 7), 1);
}

TEST(Moments, MatchSciPy) {
  const Estimate estimate = MomentsOf(kFirstDrug).Mean();
  EXPECT_EQ(estimate.n, 10);
  EXPECT_NEAR(estimate.mean, 0.75, 1e-14);
  EXPECT_NEAR(estimate.sd, 1.7890096577591623, 1e-14);
  EXPECT_TRUE(IsNear(estimate.interval, -0.5297804134938644, 2.0297804134938646));
}

TEST(Moments, LeaveUndefinedWhatTooFewValuesCannotGive) {
  EXPECT_TRUE(std::isnan(MomentsOf({kMissing}).Mean().mean));
  const Estimate one = MomentsOf({kMissing, 3}).Mean();
  EXPECT_EQ(one.n, 1);
  EXPECT_EQ(one.mean, 3);
  EXPECT_TRUE(std::isnan(one.sd));
  EXPECT_TRUE(std::isnan(one.interval.low));
}

TEST(Moments, OfEqualValuesHaveNoSpread) {
  const Estimate estimate = MomentsOf({0.1, 0.1, 0.1}).Mean();
  EXPECT_EQ(estimate.sd, 0);
  EXPECT_TRUE(IsNear(estimate.interval, 0.1, 0.1, 0));
}

TEST(Moments, KeepASmallSpreadFarFromZero) {
  EXPECT_EQ(MomentsOf({1e12 + 1, 1e12 + 2, 1e12 + 3}).Mean().sd, 1);
}

TEST(ExactMoments, StayExactBeyond64Bits) {
  // Ten million runs each of ten million less one, and of ten million plus one.
  ExactMoments moments;
  for (int block = 0; block < 20000; ++block) {
    const uint64_t value = block % 2 == 0 ? 9'999'999 : 10'000'001;
    moments.Add(1000, 1000 * value, 1000 * value * value);
  }
  EXPECT_EQ(moments.Mean().mean, 1e7);
  EXPECT_DOUBLE_EQ(moments.Mean().sd, std::sqrt(2e7 / (2e7 - 1)));
}

TEST(Wilson, MatchesSciPy) {
  EXPECT_TRUE(IsNear(WilsonInterval(81, 263), 0.2552885198782742, 0.36620957698280004));
  EXPECT_TRUE(IsNear(WilsonInterval(1, 29), 0.006113214292762667, 0.17175521879320282));
  EXPECT_TRUE(IsNear(WilsonInterval(0, 20), 0, 0.16112515805281935));
  EXPECT_TRUE(IsNear(MomentsOf(Successes(29, 29)).Chance().interval, 0.8830302015002592, 1));
  EXPECT_EQ(WilsonInterval(0, 20).low, 0);
  EXPECT_EQ(WilsonInterval(29, 29).high, 1);
}

TEST(Quantiles, MatchNumPy) {
  Values values = kFirstDrug;
  EXPECT_DOUBLE_EQ(Quantile(values, 0.25), -0.175);
  EXPECT_DOUBLE_EQ(Quantile(values, 0.5), 0.35);
  EXPECT_DOUBLE_EQ(Quantile(values, 0.75), 1.7);
  EXPECT_TRUE(std::isnan(Histogram().Quantile(0.5)));
}

TEST(Quantiles, OfAHistogramAreThoseOfItsValues) {
  Random random({.seed = 1}, 0);
  Values values;
  Histogram histogram;
  for (int n = 1; n < 60; ++n) {
    histogram.Add(values.emplace_back(random.Below(8)));
    for (const double p : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      ASSERT_EQ(histogram.Quantile(p), Quantile(values, p));
    }
  }
}

TEST(SurvivalCurve, IsTheProductLimitEstimate) {
  SurvivalCurve curve;
  for (const int time : {7, 3, 3, 12, 7, 7}) curve.AddEvent(time);
  for (int i = 0; i < 4; ++i) curve.AddSurvivor();

  const std::vector<SurvivalCurve::Point> points = curve.Points(20);
  std::vector<std::vector<int64_t>> counts;
  double product = 1;
  for (const SurvivalCurve::Point& point : points) {
    counts.push_back({point.time, point.at_risk, point.events});
    product *= 1 - Ratio(point.events, point.at_risk);
    EXPECT_DOUBLE_EQ(point.survival, product);
  }
  EXPECT_EQ(counts, (std::vector<std::vector<int64_t>>{
                        {0, 10, 0}, {3, 10, 2}, {7, 8, 3}, {12, 5, 1}, {20, 4, 0}}));
  EXPECT_EQ(curve.Quantile(0.5), 7);
  EXPECT_TRUE(std::isnan(curve.Quantile(0.75)));
}

TEST(SurvivalCurve, EndsAtZeroWhenAllDie) {
  SurvivalCurve curve;
  curve.AddEvent(2);
  EXPECT_EQ(curve.Points(5).back().survival, 0);
  EXPECT_EQ(curve.Points(2).size(), 2);
  EXPECT_EQ(curve.Quantile(1), 2);
  EXPECT_TRUE(SurvivalCurve().Points(5).empty());
}

Comparison Compare(std::span<const double> baseline, std::span<const double> other,
                   ComparisonMethod method) {
  const ComparisonInput input = {baseline, other, method};
  return CompareEach({&input, 1}).front();
}

TEST(Compare, PairedValuesMatchSciPy) {
  const Comparison result = Compare(kFirstDrug, kSecondDrug, {.paired = true});
  EXPECT_NEAR(result.difference, 1.58, 1e-14);
  EXPECT_TRUE(IsNear(result.interval, 0.7001142367452713, 2.4598857632547286));
  EXPECT_NEAR(result.p_value, 0.00283289019738427, 1e-12);
  // With the exact correction for bias, which Hedges' formula approximates.
  EXPECT_NEAR(result.effect_size, 0.7969352391911205, 2e-4);
}

TEST(Compare, UnpairedValuesMatchSciPy) {
  const Comparison result = Compare(kFirstDrug, std::span(kSecondDrug).first(7), {});
  EXPECT_TRUE(IsNear(result.interval, -0.9782449748477133, 3.392530689133428));
  EXPECT_NEAR(result.p_value, 0.2504353757863398, 1e-12);
  EXPECT_NEAR(result.effect_size, 0.5872511135361591, 2e-4);
}

TEST(Compare, DropsValuesWithoutAPartnerOnlyWhenPairing) {
  const Values a = {1, kMissing, 3, 5, 100};
  const Values b = {2, 7, 5, kMissing};
  EXPECT_EQ(Compare(a, b, {.paired = true}).difference, 1.5);
  EXPECT_EQ(Compare(a, b, {}).baseline.n, 4);
  EXPECT_EQ(Compare(a, b, {}).other.n, 3);
}

TEST(Compare, CopesWithOneValueOrNoVariance) {
  for (const bool paired : {false, true}) {
    EXPECT_TRUE(std::isnan(Compare({}, Values{1}, {paired}).difference));
    const Comparison single = Compare(Values{1}, Values{3}, {paired});
    EXPECT_EQ(single.difference, 2);
    EXPECT_TRUE(std::isnan(single.p_value));
    const Comparison extinct = Compare(Values(5, 0), Values(5, 0), {paired});
    EXPECT_EQ(extinct.p_value, 1);
    EXPECT_TRUE(std::isnan(extinct.effect_size));
    EXPECT_TRUE(std::isnan(extinct.median_ratio));
    EXPECT_EQ(Compare(Values(5, 1), Values(5, 1), {paired, true}).p_value, 1);
    EXPECT_EQ(Compare(Values(5, 1), Values(5, 2), {paired}).p_value, 0);
  }
}

TEST(Compare, UnpairedChancesMatchNewcombe) {
  const Comparison result = Compare(Successes(48, 80), Successes(56, 70), {.chances = true});
  EXPECT_TRUE(IsNear(result.interval, 0.0524, 0.3339, 5e-5));
  EXPECT_NEAR(result.p_value, 0.012649422259796738, 1e-12);
  EXPECT_NEAR(Compare(Successes(0, 4), Successes(2, 4), {.chances = true}).effect_size,
              std::numbers::pi / 2, 1e-12);
}

TEST(Compare, PairedChancesMatchNewcombe) {
  // Of 50 pairs, `both` succeed twice, 12 only in the other group and 2 only in the baseline.
  const auto compare = [](int both) {
    Values baseline = Successes(both, 50);
    baseline[48] = baseline[49] = 1;
    return Compare(baseline, Successes(both + 12, 50), {.paired = true, .chances = true});
  };
  EXPECT_TRUE(IsNear(compare(36).interval, 0.0569, 0.3404, 5e-5));
  EXPECT_TRUE(IsNear(compare(20).interval, 0.0562, 0.3292, 5e-5));
  EXPECT_NEAR(compare(20).p_value, 0.012939453125, 1e-12);
}

TEST(Compare, BootstrapsTheRatioOfMediansAsSciPyDoes) {
  Values a;
  Values b;
  for (int i = 0; i < 40; ++i) b.push_back(a.emplace_back(21 + i) * 1.2 + i * 7 % 11 - 5);
  EXPECT_DOUBLE_EQ(Compare(a, b, {}).median_ratio, 1.1901234567901235);
  EXPECT_TRUE(IsNear(Compare(a, b, {.paired = true}).median_ratio_interval, 1.119, 1.282, 0.01));
  EXPECT_TRUE(IsNear(Compare(a, b, {}).median_ratio_interval, 0.976, 1.481, 0.025));
}

TEST(Holm, StepsDownAndKeepsTheOrder) {
  const Values adjusted = HolmAdjusted(Values{0.04, 0.01, kMissing, 0.03, 0.005, 0.6, 0.7});
  EXPECT_DOUBLE_EQ(adjusted[4], 6 * 0.005);
  EXPECT_DOUBLE_EQ(adjusted[1], 5 * 0.01);
  EXPECT_DOUBLE_EQ(adjusted[3], 4 * 0.03);
  EXPECT_DOUBLE_EQ(adjusted[0], 3 * 0.04);
  EXPECT_EQ(adjusted[5], 1);
  EXPECT_EQ(adjusted[6], 1);
  EXPECT_TRUE(std::isnan(adjusted[2]));
  EXPECT_EQ(HolmAdjusted(Values{0.02, 0.03}), (Values{0.04, 0.04}));
}

// On the unit cube, with a = 7 and b = 0.1.
double Ishigami(const Values& point) {
  const auto x = [&](int i) { return std::numbers::pi * (2 * point[i] - 1); };
  return std::sin(x(0)) * (1 + 0.1 * std::pow(x(2), 4)) + 7 * std::pow(std::sin(x(1)), 2);
}

std::vector<Values> IshigamiGroups(int count, double offset) {
  Random random({.seed = 1}, 0);
  std::vector<Values> groups(count);
  for (Values& group : groups) {
    const Values a = {random.Uniform(), random.Uniform(), random.Uniform()};
    const Values b = {random.Uniform(), random.Uniform(), random.Uniform()};
    group = {Ishigami(a), Ishigami(b), Ishigami({b[0], a[1], a[2]}), Ishigami({a[0], b[1], a[2]}),
             Ishigami({a[0], a[1], b[2]})};
    for (double& outcome : group) outcome += offset;
  }
  return groups;
}

TEST(Sobol, FindsTheIndicesOfTheIshigamiFunction) {
  const double pi4 = std::pow(std::numbers::pi, 4);
  const double v1 = std::pow(1 + 0.1 * pi4 / 5, 2) / 2;
  const double v2 = 49.0 / 8;
  const double v13 = 0.01 * pi4 * pi4 * (1.0 / 18 - 1.0 / 50);
  const double variance = v1 + v2 + v13;
  const Values first_order = {v1 / variance, v2 / variance, 0};
  const Values total = {(v1 + v13) / variance, v2 / variance, v13 / variance};

  const auto check = [](double found, const Interval& interval, double exact) {
    const double width = interval.high - interval.low;
    EXPECT_LT(interval.low, found);
    EXPECT_GT(interval.high, found);
    EXPECT_LT(width, 0.06);
    // About three standard errors.
    EXPECT_NEAR(found, exact, 0.75 * width);
  };
  // The offset would ruin an estimator that is not centred.
  const std::vector<SobolIndex> indices = SobolIndices(IshigamiGroups(8192, 1000), 3);
  for (int i = 0; i < 3; ++i) {
    check(indices[i].first_order, indices[i].first_order_interval, first_order[i]);
    check(indices[i].total, indices[i].total_interval, total[i]);
  }
}

TEST(Sobol, IsUndefinedWithoutVarianceOrData) {
  EXPECT_TRUE(std::isnan(SobolIndices({{2, 2, 2}, {2, 2, 2}}, 1)[0].total));
  EXPECT_TRUE(std::isnan(SobolIndices({}, 1)[0].first_order));
}

TEST(Morris, FindsTheEffectsOfTheIshigamiFunction) {
  // Every start on four levels, each factor then moving by two levels.
  std::vector<Values> effects;
  for (int start = 0; start < 64; ++start) {
    std::vector<Values> points = {{(start & 3) / 3.0, (start >> 2 & 3) / 3.0, (start >> 4) / 3.0}};
    Values outcomes = {Ishigami(points.back())};
    for (const int factor : {2, 0, 1}) {
      Values point = points.back();
      point[factor] += point[factor] < 0.5 ? 2.0 / 3 : -2.0 / 3;
      outcomes.push_back(Ishigami(points.emplace_back(point)));
    }
    effects.push_back(ElementaryEffects(points, outcomes));
  }
  const std::vector<MorrisIndex> indices = MorrisIndices(effects, 3);

  // At those levels sin x is 0, -s, s and 0, and x^4 is pi^4 or an 81st of it.
  const double s = std::sqrt(3.0) / 2;
  const double pi4 = std::pow(std::numbers::pi, 4);
  EXPECT_NEAR(indices[0].mu, 1.5 * s * (1 + 0.1 * pi4 * 41 / 81), 1e-9);
  EXPECT_NEAR(indices[0].mu_star, indices[0].mu, 1e-9);
  EXPECT_NEAR(indices[1].mu, 0, 1e-9);
  EXPECT_TRUE(IsNear(indices[1].mu_star_interval, 7.875, 7.875));
  EXPECT_NEAR(indices[1].sigma, 7.875 * std::sqrt(64.0 / 63), 1e-9);
  EXPECT_NEAR(indices[2].mu_star, 1.5 * (s / 2) * 0.1 * pi4 * 80 / 81, 1e-9);
}

TEST(Morris, AStepThatRoundingUndoesHasNoEffect) {
  EXPECT_EQ(ElementaryEffects({{0, 0}, {0, 0}, {0, 0.5}}, {1, 2, 4}), (Values{0, 4}));
}

}  // namespace
}  // namespace deme::stats
