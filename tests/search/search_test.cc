#include "core/search/search.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace deme::search {
namespace {

// A problem without physics: find x = 3. Every seventh trial or so is invalid.
struct Number : Genotype {
  explicit Number(double value) : x(value) {}
  const std::string& genome() override { return bytes = std::to_string(x); }
  double x;
  std::string bytes;
};

double ValueOf(const std::shared_ptr<Genotype>& genotype) {
  return static_cast<const Number&>(*genotype).x;
}

std::vector<double> Values(const std::vector<Member>& members) {
  std::vector<double> values;
  for (const Member& member : members) values.push_back(ValueOf(member.genotype));
  return values;
}

std::vector<Request> Ask(Search& search, int generation) {
  Random random({.seed = 1}, 0, generation);
  return search.Ask(generation, random);
}

std::vector<Result> Solve(const std::vector<Request>& requests, int generation) {
  std::vector<Result> results;
  for (const Request& request : requests) {
    Random random({.seed = 1}, 1, generation, request.ticket);
    const double x =
        request.parent ? ValueOf(request.parent) + 0.3 * random.Normal() : random.Normal() - 3;
    results.push_back({.ticket = request.ticket,
                       .genotype = std::make_shared<Number>(x),
                       .fitness = random.Below(7) == 0 ? kNoFitness : -std::abs(x - 3),
                       .innovative = random.Chance(0.2),
                       .niche = random.Below(6)});
  }
  return results;
}

void Breed(Search& search, int first_generation, int end_generation) {
  for (int g = first_generation; g < end_generation; ++g) search.Tell(Solve(Ask(search, g), g));
}

// Members whose values are their indexes.
std::vector<Member> Numbered(const std::vector<double>& fitness) {
  std::vector<Member> members;
  for (uint32_t i = 0; i < fitness.size(); ++i) {
    members.push_back({.genotype = std::make_shared<Number>(i), .fitness = fitness[i], .niche = i});
  }
  return members;
}

// Results whose values are 100 plus their tickets.
std::vector<Result> Scored(const std::vector<double>& fitness) {
  std::vector<Result> results;
  for (uint32_t i = 0; i < fitness.size(); ++i) {
    results.push_back(
        {.ticket = i, .genotype = std::make_shared<Number>(100 + i), .fitness = fitness[i]});
  }
  return results;
}

// How often each of some `Numbered` members is a parent, at one generation under many seeds.
std::vector<double> ParentShares(Search& search, int generation) {
  constexpr uint64_t kSeeds = 10000;
  std::vector<double> shares(search.members().size());
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Random random({.seed = seed}, 0);
    const std::vector<Request> requests = search.Ask(generation, random);
    for (const Request& request : requests) {
      shares[static_cast<size_t>(ValueOf(request.parent))] += 1.0 / (kSeeds * requests.size());
    }
  }
  return shares;
}

// The chance that the member with `worse` below it, of `n`, wins a tournament of `size`.
double WinningChance(int worse, double n, int size) {
  return std::pow((worse + 1) / n, size) - std::pow(worse / n, size);
}

class Contract : public testing::TestWithParam<Settings> {
 protected:
  std::unique_ptr<Search> search_ = Search::Create(GetParam());
};

INSTANTIATE_TEST_SUITE_P(
    Algorithms, Contract,
    testing::Values(
        Settings{.population = 20}, Settings{.algorithm = Algorithm::kAfpo, .population = 20},
        Settings{.algorithm = Algorithm::kAfpo, .population = 20, .protect_innovation = true},
        Settings{.algorithm = Algorithm::kMapElites, .population = 20, .niches = 6},
        Settings{.algorithm = Algorithm::kMapElites,
                 .population = 20,
                 .niches = 6,
                 .tournament_growth = 0.5}),
    [](const auto& test) { return std::to_string(test.index); });

TEST_P(Contract, AsksForChildrenOfItsMembersInOrderAndThenForFounders) {
  for (int generation = 0; generation < 20; ++generation) {
    const std::vector<Member>& members = search_->members();
    const std::vector<Request> requests = Ask(*search_, generation);
    ASSERT_EQ(requests.size(), search_->Requests(generation));
    auto parent = members.begin();
    for (size_t i = 0; i < requests.size(); ++i) {
      EXPECT_EQ(requests[i].ticket, i);
      parent = std::ranges::find(parent, members.end(), requests[i].parent, &Member::genotype);
      EXPECT_EQ(parent == members.end(), requests[i].parent == nullptr);
    }
    search_->Tell(Solve(requests, generation));
    EXPECT_TRUE(search_->Plausible());
    EXPECT_LE(search_->members().size(), search_->Capacity());
  }
}

TEST_P(Contract, NeverLosesItsBestAndFindsTheOptimum) {
  double best = -100;
  for (int generation = 0; generation < 80; ++generation) {
    const std::vector<Result> results = Solve(Ask(*search_, generation), generation);
    for (const Result& result : results) best = std::max(best, Merit(result.fitness, -100));
    search_->Tell(results);
    ASSERT_EQ(search_->Best(1).at(0).fitness, best);
  }
  EXPECT_GT(best, -0.01);
}

TEST_P(Contract, TakesResultsInAnyOrder) {
  const auto other = Search::Create(GetParam());
  for (int generation = 0; generation < 20; ++generation) {
    std::vector<Result> results = Solve(Ask(*other, generation), generation);
    std::ranges::reverse(results);
    other->Tell(results);
  }
  Breed(*search_, 0, 20);
  EXPECT_EQ(Values(other->members()), Values(search_->members()));
}

TEST_P(Contract, CarriesOnFromItsMembersAlone) {
  Breed(*search_, 0, 7);
  const auto other = Search::Create(GetParam(), search_->members());
  Breed(*search_, 7, 20);
  Breed(*other, 7, 20);
  EXPECT_EQ(Values(other->members()), Values(search_->members()));
}

TEST_P(Contract, GoesOnAfterGenerationsWithoutAValidTrial) {
  for (int generation = 0; generation < 3; ++generation) {
    search_->Tell(Scored(std::vector(Ask(*search_, generation).size(), kNoFitness)));
    EXPECT_TRUE(search_->Plausible());
    EXPECT_TRUE(search_->Best(5).empty());
  }
  Breed(*search_, 3, 4);
  EXPECT_EQ(search_->Best(2).size(), 2);
}

TEST_P(Contract, AdmitsABetterMigrantAndKeepsItsOwnBest) {
  Breed(*search_, 0, 3);
  const Member own = search_->Best(1).at(0);
  search_->Admit(
      {{.genotype = std::make_shared<Number>(3), .fitness = 0, .niche = (own.niche + 1) % 6}});
  EXPECT_EQ(Values(search_->Best(2)), (std::vector{3.0, ValueOf(own.genotype)}));
  EXPECT_TRUE(search_->Plausible());
}

TEST_P(Contract, NoticesMembersThatItCannotHave) {
  Breed(*search_, 0, 3);
  std::vector<Member> members = search_->members();
  members.push_back(members.front());
  EXPECT_FALSE(Search::Create(GetParam(), members)->Plausible());
}

TEST(Ga, ElitesComeFirstAndAreNotAskedForAgain) {
  const auto ga = Search::Create({.population = 5}, Numbered({1, 4, 7, 4, 0}));
  EXPECT_EQ(Ask(*ga, 1).size(), 3);
  ga->Tell(Scored({0, 9, 0}));
  EXPECT_EQ(Values(ga->members()), (std::vector<double>{2, 1, 100, 101, 102}));
}

TEST(Ga, TournamentsDrawWithReplacementAndTiesGoToTheLowerIndex) {
  // An invalid trial counts as -100, and the two zeros are equal.
  const auto ga = Search::Create({.population = 6, .invalid_merit = -100},
                                 Numbered({-0.0, kNoFitness, 0, -150, 5, -99}));
  const std::vector<int> worse = {4, 1, 3, 0, 5, 2};
  const std::vector<double> shares = ParentShares(*ga, 1);
  for (size_t i = 0; i < worse.size(); ++i) {
    EXPECT_NEAR(shares[i], WinningChance(worse[i], 6, 3), 0.01) << i;
  }
}

TEST(Ga, ByDefaultAnInvalidTrialRanksBelowEveryValidOne) {
  const auto ga = Search::Create({.population = 4}, Numbered({kNoFitness, -1e300, 1 + 1e-15, 1}));
  const std::vector<int> worse = {0, 1, 3, 2};
  const std::vector<double> shares = ParentShares(*ga, 1);
  for (size_t i = 0; i < worse.size(); ++i) {
    EXPECT_NEAR(shares[i], WinningChance(worse[i], 4, 3), 0.01) << i;
  }
}

TEST(Ga, MigrantsAreValidAndReplaceTheWorst) {
  const auto ga =
      Search::Create({.population = 4, .invalid_merit = -100}, Numbered({3, kNoFitness, -150, 1}));
  EXPECT_EQ(Values(ga->Best(4)), (std::vector<double>{0, 3, 2}));
  ga->Admit(
      {{.genotype = std::make_shared<Number>(50)}, {.genotype = std::make_shared<Number>(51)}});
  EXPECT_EQ(Values(ga->members()), (std::vector<double>{0, 51, 50, 3}));
}

// Peels off fronts by the definition of dominance.
std::vector<double> PlainParetoOrder(std::vector<Member> rest) {
  std::vector<double> order;
  while (!rest.empty()) {
    std::vector<Member> front;
    std::vector<Member> dominated;
    for (const Member& a : rest) {
      const bool loses = std::ranges::any_of(rest, [&](const Member& b) {
        return b.fitness >= a.fitness && b.age <= a.age &&
               (b.fitness > a.fitness || b.age < a.age || &b < &a);
      });
      (loses ? dominated : front).push_back(a);
    }
    std::ranges::sort(front, std::greater(), &Member::fitness);
    for (const double value : Values(front)) order.push_back(value);
    rest = dominated;
  }
  return order;
}

TEST(Afpo, SurvivorsAreThoseOfAPlainParetoSort) {
  Random random({.seed = 2}, 0);
  for (int round = 0; round < 200; ++round) {
    std::vector<Member> pool = Numbered(std::vector<double>(23));
    for (Member& member : pool) {
      member.fitness = static_cast<float>(random.Below(8));
      member.age = random.Below(6);
    }
    const auto afpo = Search::Create({.algorithm = Algorithm::kAfpo, .population = 12},
                                     {pool.begin(), pool.begin() + 12});
    afpo->Admit({pool.begin() + 12, pool.end()});
    std::vector<double> expected = PlainParetoOrder(pool);
    expected.resize(12);
    ASSERT_EQ(Values(afpo->members()), expected);
  }
}

TEST(Afpo, ChildrenInheritTheirAgeUnlessInnovationIsProtected) {
  for (const bool protect : {false, true}) {
    std::vector<Member> members = Numbered({1, 1, 1, 1});
    for (Member& member : members) member.age = 7;
    const auto afpo = Search::Create(
        {.algorithm = Algorithm::kAfpo, .population = 4, .protect_innovation = protect}, members);
    const std::vector<Request> requests = Ask(*afpo, 8);
    EXPECT_EQ(std::ranges::count(requests, nullptr, &Request::parent), 1);
    std::vector<Result> results = Scored({5, 4, 3, 2});
    results[1].innovative = true;
    afpo->Tell(results);

    std::vector<uint32_t> ages(4);
    for (const Member& member : afpo->members()) {
      ages.at(static_cast<size_t>(ValueOf(member.genotype)) - 100) = member.age;
    }
    EXPECT_EQ(ages, (std::vector<uint32_t>{8, protect ? 0U : 8U, 8, 0}));
  }
}

TEST(MapElites, OnlyABetterValidChildTakesANiche) {
  const auto map = Search::Create(
      {.algorithm = Algorithm::kMapElites, .population = 5, .niches = 5}, Numbered({2, 2}));
  Ask(*map, 1);
  std::vector<Result> results = Scored({2, 3, kNoFitness, -150, 3});
  const std::vector<uint32_t> niches = {0, 1, 2, 4, 1};
  for (size_t i = 0; i < niches.size(); ++i) results[i].niche = niches[i];
  map->Tell(results);
  EXPECT_EQ(Values(map->members()), (std::vector<double>{0, 101, 103}));
}

TEST(MapElites, TournamentsGrowWithTheGeneration) {
  const auto map = Search::Create(
      {.algorithm = Algorithm::kMapElites, .population = 4, .niches = 4, .tournament_growth = 0.25},
      Numbered({0, 1, 2, 3}));
  for (const auto& [generation, size] : {std::pair(3, 1), std::pair(17, 5)}) {
    const std::vector<double> shares = ParentShares(*map, generation);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(shares[i], WinningChance(i, 4, size), 0.01);
  }
}

}  // namespace
}  // namespace deme::search
