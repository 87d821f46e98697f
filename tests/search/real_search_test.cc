#include "core/search/real_search.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/math/exponential.h"
#include "core/search/eigen.h"
#include "core/search/pareto.h"
#include "tests/search/real_problems.h"

namespace deme::search {
namespace {

using Method = RealSettings::Method;

double Median(int seeds, const std::function<double(uint64_t)>& result) {
  std::vector<double> results;
  for (int seed = 1; seed <= seeds; ++seed) results.push_back(result(seed));
  std::ranges::sort(results);
  return results[seeds / 2];
}

TEST(Exponential, AgreesWithTheLibrary) {
  for (double x = -690; x < 690; x += 0.37) EXPECT_NEAR(Exponential(x) / std::exp(x), 1, 1e-15);
  EXPECT_EQ(Exponential(0), 1);
  EXPECT_EQ(Power(0, 0.5), 0);
  EXPECT_NEAR(Power(0.3, 21) / std::pow(0.3, 21), 1, 1e-13);
}

TEST(Eigen, GivesOrthonormalVectorsThatRebuildTheMatrix) {
  for (const size_t n : {1, 2, 7, 20}) {
    Random random({n, 0}, 0);
    std::vector<double> matrix(n * n);
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = 0; j <= i; ++j) matrix[i * n + j] = matrix[j * n + i] = random.Normal();
    }
    const auto [values, vectors] = Decompose(matrix, n);
    for (size_t entry = 0; entry < n * n; ++entry) {
      const size_t i = entry / n;
      const size_t j = entry % n;
      double rebuilt = 0;
      double product = 0;
      for (size_t k = 0; k < n; ++k) {
        rebuilt += values[k] * vectors[k * n + i] * vectors[k * n + j];
        product += vectors[i * n + k] * vectors[j * n + k];
      }
      EXPECT_NEAR(rebuilt, matrix[entry], 1e-12);
      EXPECT_NEAR(product, i == j ? 1 : 0, 1e-12);
    }
  }
}

TEST(Pareto, EachFrontLiesOneBehindItsWorstDominator) {
  Random random({1, 0}, 0);
  std::vector<Objectives> scores(200);
  for (Objectives& score : scores) {
    if (!random.Chance(0.1))
      score = {1.0 * random.Below(6), 1.0 * random.Below(6), 1.0 * random.Below(6)};
  }
  std::vector<int> ranks(scores.size(), -1);
  const auto fronts = ParetoFronts(scores);
  for (int rank = 0; rank < std::ssize(fronts); ++rank) {
    for (const uint32_t index : fronts[rank]) ranks[index] = rank;
  }
  for (size_t i = 0; i < scores.size(); ++i) {
    int expected = scores[i].empty() ? -1 : 0;
    for (size_t j = 0; expected >= 0 && j < scores.size(); ++j) {
      const Objectives &a = scores[j], &b = scores[i];
      if (!a.empty() && a != b && a[0] >= b[0] && a[1] >= b[1] && a[2] >= b[2]) {
        expected = std::max(expected, ranks[j] + 1);
      }
    }
    EXPECT_EQ(ranks[i], expected);
  }
}

TEST(Pareto, PutsEndsFirstThenTheLeastCrowdedThenCopiesAndFailures) {
  EXPECT_EQ(CrowdedOrder({{}, {1, 9}, {0, 10}, {2, 8}, {10, 0}, {2, 8}, {0, 0}}),
            (std::vector<uint32_t>{2, 4, 3, 1, 5, 6, 0}));
}

// The peers' medians come from peers/compare.py.
TEST(CmaEs, NeedsAtMostAFifthMoreEvaluationsThanPycma) {
  for (const auto& [name, peer] :
       {std::pair("sphere", 1495), std::pair("ellipsoid", 3975), std::pair("rosenbrock", 5350)}) {
    const Costs costs = Function(name);
    const auto evaluations = [&](uint64_t seed) {
      return EvaluationsTo(1e-8, SettingsFor(Method::kCmaEs, 10), costs, seed);
    };
    EXPECT_LE(Median(7, evaluations), 1.2 * peer) << name;
  }
}

TEST(Nsga2, ComesWithinAHundredthOfPymoosHypervolume) {
  for (const auto& [number, peer] :
       {std::pair(1, 0.86822), std::pair(2, 0.53452), std::pair(3, 1.3258)}) {
    EXPECT_NEAR(ZdtHypervolume(number, 1), peer, 0.01 * peer) << number;
  }
}

// A generation this large has its draws made again. A wrong one would move the mean at random.
TEST(CmaEs, MovesItsMeanAmongTheBestOfAGenerationThatIsTooLargeToKeep) {
  constexpr size_t kDimensions = 40'000;
  constexpr uint32_t kPopulation = 8;
  const auto search = RealSearch::Create({.population = kPopulation,
                                          .cells = Point(kDimensions),
                                          .separable = true,
                                          .start = Point(kDimensions)});
  Random random({1, 0}, 0);
  std::vector<Point> points;
  search->AskEach(random, [&](const Point& point) { points.push_back(point); });
  std::vector<Result> results;
  for (uint32_t ticket = 0; ticket < kPopulation; ++ticket)
    results.push_back({ticket, {}, 1.0 * ticket});
  search->Tell(std::move(results));

  // The state has four numbers, and then the mean.
  const std::vector<double> state = Unpacked(search->State());
  for (const size_t i : {size_t{0}, kDimensions - 1}) {
    double sum = 0;
    double weights = 0;
    for (int rank = 1; rank <= 4; ++rank) {
      const double weight = std::log(4.5 / rank);
      sum += weight * points[kPopulation - rank][i];
      weights += weight;
    }
    EXPECT_NEAR(state[4 + i], sum / weights, 1e-12);
  }
}

TEST(CmaEs, SeparableFormLearnsScalesSooner) {
  RealSettings settings = SettingsFor(Method::kCmaEs, 30);
  settings.separable = true;
  const int64_t evaluations = EvaluationsTo(1e-8, settings, Function("ellipsoid"), 1, 20'000);
  EXPECT_LT(evaluations, 12'000);
  settings.separable = false;
  EXPECT_EQ(EvaluationsTo(1e-8, settings, Function("ellipsoid"), 1, evaluations + 14),
            evaluations + 14);
}

// The first step of the mean is a weighted mean of the best part of one normal sample.
TEST(CmaEs, MovesAsFarAsItsShareOfParentsImplies) {
  // The means of that upper tail with the weights log(share / P(X > x)), by numerical integration.
  for (const auto& [share, expected] : {std::pair(0.5, 1.388), std::pair(0.1, 2.163)}) {
    const auto search = RealSearch::Create(
        {.population = 20'000, .cells = {0}, .step_size = 1, .parent_share = share, .start = {0}});
    Random random({}, 0);
    std::vector<Result> results;
    for (const Request& request : search->Ask(0, random)) {
      results.push_back({.ticket = request.ticket, .fitness = Unpacked(request.proposal)[0]});
    }
    search->Tell(results);
    double mean = 0;
    for (const Request& request : search->Ask(1, random))
      mean += Unpacked(request.proposal)[0] / 20'000;
    EXPECT_NEAR(mean, expected, 0.06);
  }
}

TEST(CmaEs, StartsAgainUntilItFindsTheDeeperOfTwoWells) {
  const Costs wells = [](const Point& x) {
    return std::vector{std::min(1 + std::pow(x[0] - 0.3, 2), 3000 * std::pow(x[0] - 0.9, 2))};
  };
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    EXPECT_LT(EvaluationsTo(1e-10, SettingsFor(Method::kCmaEs, 1), wells, seed), 100'000);
  }
}

class EveryMethod : public testing::TestWithParam<int> {
 protected:
  static RealSettings Settings(size_t dimensions) {
    const Method method = GetParam() == 3 ? Method::kCmaEs : static_cast<Method>(GetParam());
    RealSettings settings = SettingsFor(method, dimensions);
    settings.population = std::min(settings.population, 21U);
    settings.separable = GetParam() == 3;
    return settings;
  }
};

TEST_P(EveryMethod, StaysInTheCubeAndReachesACornerPastFailures) {
  const Costs slope = [](const Point& x) {
    for (const double coordinate : x) EXPECT_TRUE(coordinate >= 0 && coordinate <= 1);
    return x[2] < 0.45 ? std::vector<double>() : std::vector{x[0] + (1 - x[1]) + (1 - x[2])};
  };
  EXPECT_LT(EvaluationsTo(1e-4, Settings(3), slope, 1, 10'000), 10'000);
}

TEST_P(EveryMethod, FindsWholeNumbersAmongContinuousOnes) {
  RealSettings settings = Settings(6);
  settings.cells = {0.1, 0.1, 0.1, 0, 0, 0};
  const Costs mixed = [](const Point& x) {
    double sum = 0;
    for (int i = 0; i < 3; ++i) {
      sum += 0.01 * std::abs(std::floor(10 * x[i]) - (3 * i + 1)) + std::pow(x[3 + i] - 0.4, 2);
    }
    return std::vector{sum};
  };
  const auto evaluations = [&](uint64_t seed) {
    return EvaluationsTo(1e-5, settings, mixed, seed, 5000);
  };
  EXPECT_LT(Median(5, evaluations), 5000);
}

TEST_P(EveryMethod, CarriesOnFromItsStateWithTheSameBits) {
  const RealSettings settings = Settings(2);
  const Costs costs = Function("rosenbrock");
  const auto unbroken = RealSearch::Create(settings);
  auto resumed = RealSearch::Create(settings);
  // Far enough for CMA-ES to converge and start again.
  for (int generation = 0; generation < 300; ++generation) {
    Step(*unbroken, costs, 1, generation);
    Step(*resumed, costs, 1, generation);
    ASSERT_EQ(resumed->newest().back().genotype->genome(),
              unbroken->newest().back().genotype->genome());
    const std::string state = resumed->State();
    resumed = RealSearch::Create(settings, resumed->members());
    ASSERT_TRUE(resumed->Restore(state) && resumed->Plausible());
  }
  EXPECT_FALSE(resumed->Restore(resumed->State() + "x"));
}

INSTANTIATE_TEST_SUITE_P(RealSearch, EveryMethod, testing::Range(0, 4));

}  // namespace
}  // namespace deme::search
