#pragma once

// Ranking by several objectives, after Deb, Pratap, Agarwal and Meyarivan (2002).

#include <cstdint>
#include <vector>

namespace deme::search {

// Larger values are better. Empty for a candidate that failed.
using Objectives = std::vector<double>;

// The indexes of those that nothing dominates, then of those that only these dominate, and so on.
// Each front is in descending order of its objectives, and then by index. Failures are in none.
std::vector<std::vector<uint32_t>> ParetoFronts(const std::vector<Objectives>& scores);

// All indexes: by front, within a front the least crowded first, and failures last. Ties go to the
// lower index.
std::vector<uint32_t> CrowdedOrder(const std::vector<Objectives>& scores);

}  // namespace deme::search
