#include "core/search/ranking.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace deme::search {
namespace {

// For each member a number that is larger for a better one, and ends in its index, inverted. Whole
// numbers compare without a branch, which a tournament could not predict.
std::vector<uint64_t> Standings(std::span<const Member> members) {
  constexpr uint32_t kSign = 1U << 31;
  std::vector<uint64_t> standings(members.size());
  for (uint32_t i = 0; i < members.size(); ++i) {
    // Adding zero makes -0 the equal of +0.
    const auto bits = std::bit_cast<uint32_t>(Merit(members[i].fitness) + 0.0F);
    const uint32_t ordered = (bits & kSign) != 0 ? ~bits : bits | kSign;
    standings[i] = uint64_t{ordered} << 32 | ~i;
  }
  return standings;
}

uint32_t IndexOf(uint64_t standing) { return ~static_cast<uint32_t>(standing); }

}  // namespace

std::vector<uint32_t> BestFirst(std::span<const Member> members, size_t count) {
  std::vector<uint64_t> standings = Standings(members);
  std::vector<uint32_t> best(std::min(count, members.size()));
  const auto end = standings.begin() + std::ssize(best);
  std::partial_sort(standings.begin(), end, standings.end(), std::greater());
  std::transform(standings.begin(), end, best.begin(), IndexOf);
  return best;
}

std::vector<uint32_t> TournamentWinners(std::span<const Member> members, uint32_t count,
                                        uint32_t size, Random& random) {
  const std::vector<uint64_t> standings = Standings(members);
  std::vector<uint32_t> winners(count);
  for (uint32_t& winner : winners) {
    uint64_t best = 0;
    for (uint32_t draw = 0; draw < size; ++draw) {
      best = std::max(best, standings[random.Below(standings.size())]);
    }
    winner = IndexOf(best);
  }
  return winners;
}

}  // namespace deme::search
