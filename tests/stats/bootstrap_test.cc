#include "core/stats/bootstrap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "core/stats/comparison.h"

namespace deme::stats {
namespace {

std::vector<double> SampleWithTies(size_t n, uint64_t seed) {
  Random random({.seed = seed}, 0);
  std::vector<double> values(n);
  for (double& value : values) value = 1 + random.Below(n);
  return values;
}

TEST(ResampledMedian, IsThatOfTheSortedResample) {
  for (const size_t n : {1, 2, 3, 10, 63, 64, 65, 1000}) {
    const std::vector<double> values = SampleWithTies(n, n);
    const ResampledMedian median(values);
    Resampler drawing;
    Resampler counting;
    std::vector<uint8_t> counts;
    for (int round = 0; round < 50; ++round) {
      std::vector<double> resample;
      for (const uint32_t index : drawing.Draw(n)) resample.push_back(values[index]);
      std::ranges::sort(resample);
      counting.Count(n, counts);
      ASSERT_EQ(median.Of(counts), (resample[(n - 1) / 2] + resample[n / 2]) / 2) << n;
    }
  }
}

TEST(CompareEach, GivesWhatEachComparisonGivesAlone) {
  const std::vector<double> a = SampleWithTies(40, 1);
  const std::vector<double> b = SampleWithTies(40, 2);
  const std::vector<double> c = SampleWithTies(31, 3);
  const std::vector<ComparisonInput> inputs = {
      {a, b, {.paired = true}}, {a, b, {}}, {b, a, {.paired = true}}, {a, c, {}}, {c, a, {}}};
  const std::vector<Comparison> together = CompareEach(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Comparison alone = CompareEach({&inputs[i], 1}).front();
    EXPECT_EQ(together[i].median_ratio_interval.low, alone.median_ratio_interval.low);
    EXPECT_EQ(together[i].median_ratio_interval.high, alone.median_ratio_interval.high);
  }
}

}  // namespace
}  // namespace deme::stats
