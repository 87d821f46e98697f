#pragma once

#include "core/math/random.h"
#include "core/models/ecosystem/simulation/field.h"

namespace deme::ecosystem {

// The daytime of the model without space: in random order, each creature takes a random free seat.
DayEnd SeatAtRandom(const Rules& rules, Random random, Field& field, Watch& watch);

}  // namespace deme::ecosystem
