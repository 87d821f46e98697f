#include "core/search/ranking.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace deme::search {
namespace {

uint32_t IndexOf(__uint128_t standing) { return ~static_cast<uint32_t>(standing); }

}  // namespace

Ranking::Ranking(std::span<const Member> members, double invalid_merit)
    : standings_(members.size()) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  for (uint32_t i = 0; i < members.size(); ++i) {
    // Adding zero makes -0 the equal of +0.
    const auto bits = std::bit_cast<uint64_t>(Merit(members[i].fitness, invalid_merit) + 0.0);
    const uint64_t ordered = (bits & kSign) != 0 ? ~bits : bits | kSign;
    standings_[i] = Standing{ordered} << 64 | ~i;
  }
}

std::vector<uint32_t> Ranking::BestFirst(size_t count) && {
  std::vector<uint32_t> best(std::min(count, standings_.size()));
  const auto end = standings_.begin() + std::ssize(best);
  std::partial_sort(standings_.begin(), end, standings_.end(), std::greater());
  std::transform(standings_.begin(), end, best.begin(), IndexOf);
  return best;
}

std::vector<uint32_t> Ranking::TournamentWinners(uint32_t count, uint32_t size,
                                                 Random& random) const {
  std::vector<uint32_t> winners(count);
  for (uint32_t& winner : winners) {
    Standing best = 0;
    for (uint32_t draw = 0; draw < size; ++draw) {
      best = std::max(best, standings_[random.Below(standings_.size())]);
    }
    winner = IndexOf(best);
  }
  return winners;
}

}  // namespace deme::search
