#pragma once

#include <cstdint>

#include "core/math/random.h"

// Draws that are needed in bulk, as by mutation and noise. They are several times cheaper than
// `Random`'s own.
namespace deme {

// 32 independent bits, each set with `probability`, rounded down to a multiple of 2^-32.
uint32_t ChanceBits(double probability, Random& random);

// Standard normal, by Marsaglia and Tsang's ziggurat method.
double ZigguratNormal(Random& random);

}  // namespace deme
