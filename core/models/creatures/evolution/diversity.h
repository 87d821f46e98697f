#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace deme::evolution {

struct Diversity {
  uint32_t distinct_bodies = 0;
  // The share of cells in which two bodies differ, as a mean over all pairs. 0 without a pair.
  double mean_difference = 0;
};

// `bodies` are one after another, each of `cells` codes.
Diversity DiversityOf(std::string_view bodies, size_t cells);

}  // namespace deme::evolution
