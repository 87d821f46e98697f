#pragma once

#include <cstdint>
#include <span>

#include "core/population/problem.h"
#include "deme/v1/population.pb.h"

namespace deme::population {

// Roughly, for each member and beside its structure and measures.
inline constexpr int64_t kCensusBytes = 40;

// Of one island's members, who have been tried.
v1::Census TakeCensus(std::span<const search::Member> members, uint32_t island,
                      const Problem& problem);

void AddToCensus(const v1::Census& more, v1::Census& census);

// Whether one from outside has lists of one length, of at most `most_members`.
bool IsWellFormed(const v1::Census& census, int64_t most_members, size_t structure_bytes,
                  int64_t measures = 0);

}  // namespace deme::population
