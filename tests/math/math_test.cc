#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "core/math/course_hash.h"
#include "core/math/elementary.h"
#include "core/math/float_mode.h"
#include "core/math/random.h"

namespace deme {
namespace {

TEST(Elementary, AgreesWithTheCLibrary) {
  Random random({1, 0}, 0);
  for (int i = 0; i < 10000; ++i) {
    const double turns = 8 * random.Uniform() - 4;
    const long double angle = 2 * std::numbers::pi_v<long double> * turns;
    EXPECT_NEAR(SineCosineOfTurns(turns).sine, std::sin(angle), 1e-15);
    EXPECT_NEAR(SineCosineOfTurns(turns).cosine, std::cos(angle), 1e-15);
    const double x = std::exp(10 * turns);
    EXPECT_NEAR(Logarithm(x), std::log(x), 1e-15 * (1 + std::abs(std::log(x))));
  }
}

// The first known-answer vector of Philox4x64-10, published with Random123.
TEST(Random, IsPhilox) {
  Random random({0, 0}, 0);
  EXPECT_EQ(random.Bits(), 0xca36314cU);
  EXPECT_EQ(random.Bits(), 0x16554d9eU);
}

// As Random123 1.14 computes it for the key {1, 2} and the counter {1, 5, 4, 3}.
TEST(Random, PlacesTheAddressInKeyAndCounter) {
  Random random({1, 2}, 3, 4, 5);
  for (int i = 0; i < 8; ++i) random.Bits();
  for (const uint64_t word :
       {0x41d94e6f9061cd6dUL, 0xbcbda23c3e03b2ddUL, 0xcc39c1f23415aca6UL, 0xdc761d52f04e781aUL}) {
    EXPECT_EQ(random.Bits(), static_cast<uint32_t>(word));
    EXPECT_EQ(random.Bits(), word >> 32);
  }
}

TEST(Random, GoesOnFromAnyPosition) {
  Random original({1, 2}, 3);
  for (int i = 0; i < 100; ++i) {
    Random copy({1, 2}, 3);
    copy.Seek(original.position());
    EXPECT_EQ(copy.position().words, original.position().words);
    EXPECT_EQ(copy.Normal(), original.Normal());
    EXPECT_EQ(copy.Bits(), original.Bits());
  }
}

TEST(Random, EveryPartOfTheAddressMatters) {
  std::set<uint32_t> firsts;
  for (uint64_t i = 0; i < 32; ++i) {
    firsts.insert(Random({i & 1, i >> 1 & 1}, i >> 2 & 1, i >> 3 & 1, i >> 4).Bits());
  }
  EXPECT_EQ(firsts.size(), 32);
}

TEST(Random, BelowIsUniformEvenForAHugeBound) {
  constexpr int kDraws = 30000;
  Random random({2, 0}, 0);
  int multiples = 0;
  for (int i = 0; i < kDraws; ++i) multiples += random.Below(3U << 30) % 3 == 0 ? 1 : 0;
  EXPECT_NEAR(multiples, kDraws / 3.0, 4 * std::sqrt(kDraws * 2.0 / 9));
}

TEST(Random, NormalFollowsItsDistribution) {
  constexpr int kDraws = 100000;
  for (const double limit : {-2.5, -1.0, 0.0, 0.5, 2.0}) {
    Random random({3, 0}, 0);
    int below = 0;
    for (int i = 0; i < kDraws; ++i) below += random.Normal() < limit ? 1 : 0;
    const double chance = std::erfc(-limit / std::numbers::sqrt2) / 2;
    EXPECT_NEAR(below, kDraws * chance, 4 * std::sqrt(kDraws * chance * (1 - chance)));
  }
}

TEST(CourseHash, CarriesOnFromItsBytesAndHeedsOrder) {
  const std::vector<int> first = {1, 2};
  const std::vector<int> second = {3};
  CourseHash whole;
  whole.Add(first);
  CourseHash resumed(whole.bytes());
  whole.Add(second);
  resumed.Add(second);
  EXPECT_EQ(whole, resumed);

  CourseHash swapped;
  swapped.Add(second);
  swapped.Add(first);
  EXPECT_NE(whole, swapped);
}

TEST(StandardFloatMode, OverridesAndRestoresRounding) {
  std::fesetround(FE_UPWARD);
  {
    const StandardFloatMode mode;
    EXPECT_EQ(std::fegetround(), FE_TONEAREST);
  }
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace deme
