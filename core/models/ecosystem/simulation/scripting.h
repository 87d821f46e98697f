#pragma once

#include <cstdint>
#include <span>

#include "core/models/ecosystem/simulation/field.h"
#include "core/models/ecosystem/simulation/night.h"
#include "core/models/ecosystem/simulation/script.h"

namespace deme::ecosystem {

// Tells the day after `morning.day`, all but who is who. Takes the legs out of `field`.
DayScript WriteScript(const Rules& rules, const World& morning, const Night& night, Field& field);

// For day 0.
Register FirstRegister(const World& world);

// The creature at a place in the list. `known` is the world's register.
Individual IndividualAt(const World& world, const Register& known, size_t place);

// Takes those at the places `removed` out of the world's register, and names them in the script, if
// there is one.
void StrikeFromRegister(const World& world, std::span<const int32_t> removed, Register& known,
                        DayScript* script);

// Brings a register up to the end of `day`, and gives the creatures of that day's script, if there
// is one, their ids, birthdays and parents. `newcomers` are the places of those that an event
// added.
void UpdateRegister(int64_t day, std::span<const int32_t> newcomers, const Night& night,
                    Register& known, DayScript* script);

}  // namespace deme::ecosystem
