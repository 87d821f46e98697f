// MAP-Elites: the members are an archive of the best found in each niche, in order of niche.

#include <algorithm>

#include "core/search/algorithms.h"
#include "core/search/ranking.h"

namespace deme::search {
namespace {

// Keeps the cost of choosing a parent well below that of a trial.
constexpr double kLargestTournament = 1000;

class MapElites final : public Search {
 public:
  MapElites(const Settings& settings, std::vector<Member> members)
      : Search(settings, std::move(members)) {}

  uint32_t Capacity() const override { return settings_.niches; }

  bool Plausible() const override {
    uint32_t free_niche = 0;
    for (const Member& member : members_) {
      if (!member.valid() || member.niche < free_niche || member.niche >= Capacity()) return false;
      free_niche = member.niche + 1;
    }
    return true;
  }

  // Any of them may last for ever, so they take turns.
  std::vector<uint32_t> Retrials(int64_t generation) const override {
    std::vector<uint32_t> turns(std::min<size_t>(settings_.retrials, members_.size()));
    for (size_t i = 0; i < turns.size(); ++i)
      turns[i] = (generation * turns.size() + i) % members_.size();
    return turns;
  }

 private:
  std::vector<uint32_t> ChooseParents(int64_t generation, Random& random) const override {
    const double size = 1 + settings_.tournament_growth * static_cast<double>(generation);
    return Ranking(members_, settings_.invalid_merit)
        .TournamentWinners(settings_.population,
                           static_cast<uint32_t>(std::min(size, kLargestTournament)), random);
  }

  void Select(std::vector<Member> offspring) override {
    // Those whose retrial has failed.
    std::erase_if(members_, [](const Member& member) { return !member.valid(); });
    for (Member& child : offspring) {
      if (!child.valid()) continue;
      const auto place = std::ranges::lower_bound(members_, child.niche, {}, &Member::niche);
      if (place == members_.end() || place->niche != child.niche) {
        members_.insert(place, std::move(child));
      } else if (child.fitness > place->fitness) {
        *place = std::move(child);
      }
    }
  }
};

}  // namespace

std::unique_ptr<Search> MakeMapElites(const Settings& settings, std::vector<Member> members) {
  return std::make_unique<MapElites>(settings, std::move(members));
}

}  // namespace deme::search
