#pragma once

#include <cstdint>

#include "core/math/random.h"

// The draws that mutation needs in bulk. They are most of what a spread run costs its coordinator,
// and several times cheaper than `Random`'s own.
namespace deme::evolution {

// 32 independent bits, each set with `probability`, rounded down to a multiple of 2^-32.
uint32_t ChanceBits(double probability, Random& random);

// Standard normal, by Marsaglia and Tsang's ziggurat method.
double ZigguratNormal(Random& random);

}  // namespace deme::evolution
