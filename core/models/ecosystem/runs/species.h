#pragma once

#include <cstdint>
#include <vector>

#include "deme/v1/ecosystem.pb.h"

namespace deme {

// Creatures of each built-in species on day 0 when an experiment has no `population`.
inline constexpr uint32_t kDefaultHeadcount = 25;

// Seeker, raider, swift and titan, each with its speed, colour and shares against all four.
std::vector<v1::Ecosystem::Species> BuiltInSpecies();

// Complete settings with every default: the built-in species, and `kDefaultHeadcount` of each.
v1::Ecosystem DefaultEcosystem();

}  // namespace deme
