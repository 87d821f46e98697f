#pragma once

#include "core/models/ecosystem/simulation/field.h"

namespace deme::ecosystem {

// The rules as they are written: in every tick, every creature takes its turn. It is the standard
// against which `EventEngine` is tested and timed.
class TickEngine final : public Engine {
 public:
  DayEnd Forage(const Rules& rules, Field& field, Watch& watch) override;
};

}  // namespace deme::ecosystem
