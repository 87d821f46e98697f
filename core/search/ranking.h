#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/math/random.h"
#include "core/search/search.h"

namespace deme::search {

// Choices by merit. Ties go to the lower index.
class Ranking {
 public:
  Ranking(std::span<const Member> members, double invalid_merit);

  // The indexes of the best `count` members, or of all if there are fewer, the best first.
  std::vector<uint32_t> BestFirst(size_t count) &&;
  // The winners of `count` tournaments, each of `size` members drawn with replacement.
  std::vector<uint32_t> TournamentWinners(uint32_t count, uint32_t size, Random& random) const;

 private:
  // Larger for a better member, and ends in its index, inverted. Whole numbers compare without a
  // branch, which a tournament could not predict.
  using Standing = __uint128_t;

  std::vector<Standing> standings_;
};

}  // namespace deme::search
