#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/math/random.h"
#include "core/search/search.h"

// Choices by merit. Ties go to the lower index.
namespace deme::search {

// The indexes of the best `count` members, or of all if there are fewer, the best first.
std::vector<uint32_t> BestFirst(std::span<const Member> members, size_t count);

// The winners of `count` tournaments, each of `size` members drawn with replacement.
std::vector<uint32_t> TournamentWinners(std::span<const Member> members, uint32_t count,
                                        uint32_t size, Random& random);

}  // namespace deme::search
