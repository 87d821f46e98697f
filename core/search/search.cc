#include "core/search/search.h"

#include <algorithm>

#include "core/search/algorithms.h"
#include "core/search/ranking.h"

namespace deme::search {

std::unique_ptr<Search> Search::Create(const Settings& settings, std::vector<Member> members) {
  switch (settings.algorithm) {
    case Algorithm::kAfpo:
      return MakeAfpo(settings, std::move(members));
    case Algorithm::kMapElites:
      return MakeMapElites(settings, std::move(members));
    case Algorithm::kGa:
      break;
  }
  return MakeGa(settings, std::move(members));
}

std::vector<Request> Search::Ask(int64_t generation, Random& random) {
  std::vector<uint32_t> children(members_.size());
  if (!members_.empty()) {
    for (const uint32_t parent : ChooseParents(generation, random)) ++children[parent];
  }

  std::vector<Request> requests(Requests(generation));
  for (uint32_t ticket = 0; ticket < requests.size(); ++ticket) requests[ticket].ticket = ticket;
  ages_.assign(requests.size(), 0);
  // By ticket.
  std::vector<uint32_t> parents;
  for (size_t parent = 0; parent < members_.size(); ++parent) {
    for (uint32_t child = 0; child < children[parent]; ++child) {
      requests[parents.size()].parent = members_[parent].genotype;
      ages_[parents.size()] = members_[parent].age + 1;
      parents.push_back(parent);
    }
  }
  if (settings_.crossover == 0 || parents.empty()) return requests;
  const std::vector<uint32_t> mates = ChooseParents(generation, random);
  for (size_t ticket = 0; ticket < parents.size(); ++ticket) {
    if (!random.Chance(settings_.crossover) || mates[ticket] == parents[ticket]) continue;
    const Member& mate = members_[mates[ticket]];
    requests[ticket].mate = mate.genotype;
    // A line is as old as its oldest genes.
    ages_[ticket] = std::max(ages_[ticket], mate.age + 1);
  }
  return requests;
}

void Search::Tell(std::vector<Result> results) {
  std::vector<Member> offspring(results.size());
  for (Result& result : results) {
    const bool begins_line = result.innovative && settings_.protect_innovation;
    offspring[result.ticket] = {.genotype = std::move(result.genotype),
                                .fitness = result.fitness,
                                .age = begins_line ? 0 : ages_[result.ticket],
                                .niche = result.niche};
  }
  for (Member& member : members_) ++member.age;
  Select(std::move(offspring));
}

std::vector<uint32_t> Search::Retrials(int64_t /*generation*/) const {
  if (settings_.retrials == 0) return {};
  return Ranking(members_, settings_.invalid_merit).BestFirst(settings_.retrials);
}

std::vector<Member> Search::Best(uint32_t count) const {
  std::vector<Member> best;
  for (const uint32_t index : Ranking(members_, Settings().invalid_merit).BestFirst(count)) {
    if (members_[index].valid()) best.push_back(members_[index]);
  }
  return best;
}

}  // namespace deme::search
