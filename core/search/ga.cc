// A genetic algorithm with elites and tournaments.

#include <iterator>

#include "core/search/algorithms.h"
#include "core/search/ranking.h"

namespace deme::search {
namespace {

class Ga final : public Search {
 public:
  Ga(const Settings& settings, std::vector<Member> members)
      : Search(settings, std::move(members)) {}

  uint32_t Requests(int64_t generation) const override {
    return settings_.population - (generation == 0 ? 0 : settings_.elites);
  }

  // The elites are chosen now, so that none gives way after its retrial to one who has had none.
  std::vector<Request> Ask(int64_t generation, Random& random) override {
    elites_ = Ranking(members_, settings_.invalid_merit).BestFirst(settings_.elites);
    return Search::Ask(generation, random);
  }

  // They take the places of the worst.
  void Admit(std::vector<Member> migrants) override {
    const std::vector<uint32_t> order =
        Ranking(members_, settings_.invalid_merit).BestFirst(members_.size());
    auto worst = order.rbegin();
    for (Member& migrant : migrants) members_[*worst++] = std::move(migrant);
  }

 private:
  std::vector<uint32_t> ChooseParents(int64_t generation, Random& random) const override {
    return Ranking(members_, settings_.invalid_merit)
        .TournamentWinners(Requests(generation), settings_.tournament, random);
  }

  void Select(std::vector<Member> offspring) override {
    std::vector<Member> next;
    next.reserve(settings_.population);
    for (const uint32_t elite : elites_) next.push_back(std::move(members_[elite]));
    std::move(offspring.begin(), offspring.end(), std::back_inserter(next));
    members_ = std::move(next);
  }

  std::vector<uint32_t> elites_;
};

}  // namespace

std::unique_ptr<Search> MakeGa(const Settings& settings, std::vector<Member> members) {
  return std::make_unique<Ga>(settings, std::move(members));
}

}  // namespace deme::search
