// Age-fitness Pareto optimisation: a line has to compete only with those that are no older.

#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>

#include "core/search/algorithms.h"
#include "core/search/ranking.h"

namespace deme::search {
namespace {

// Front by front, and within a front the fittest first. Of two members that are equal in both
// fitness and age, the one with the lower index dominates.
std::vector<uint32_t> ParetoOrder(const std::vector<Member>& members, double invalid_merit) {
  std::vector<uint32_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](uint32_t i) {
    return std::tuple(-Merit(members[i].fitness, invalid_merit), members[i].age, i);
  };
  std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return key(a) < key(b); });

  // Whoever came before is at least as fit, so a member joins the first front in which all are
  // older. The fronts' youngest ages never fall from one front to the next.
  std::vector<uint32_t> youngest;
  std::vector<size_t> fronts(members.size());
  for (const uint32_t i : order) {
    fronts[i] =
        std::upper_bound(youngest.begin(), youngest.end(), members[i].age) - youngest.begin();
    if (fronts[i] == youngest.size()) youngest.emplace_back();
    youngest[fronts[i]] = members[i].age;
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return fronts[a] < fronts[b]; });
  return order;
}

class Afpo final : public Search {
 public:
  Afpo(const Settings& settings, std::vector<Member> members)
      : Search(settings, std::move(members)) {}

 private:
  std::vector<uint32_t> ChooseParents(int64_t /*generation*/, Random& random) const override {
    return Ranking(members_, settings_.invalid_merit)
        .TournamentWinners(settings_.population - settings_.newcomers, 1, random);
  }

  void Select(std::vector<Member> offspring) override {
    std::vector<Member> pool = std::move(members_);
    std::move(offspring.begin(), offspring.end(), std::back_inserter(pool));
    std::vector<uint32_t> survivors = ParetoOrder(pool, settings_.invalid_merit);
    survivors.resize(settings_.population);
    members_.clear();
    for (const uint32_t survivor : survivors) members_.push_back(std::move(pool[survivor]));
  }
};

}  // namespace

std::unique_ptr<Search> MakeAfpo(const Settings& settings, std::vector<Member> members) {
  return std::make_unique<Afpo>(settings, std::move(members));
}

}  // namespace deme::search
