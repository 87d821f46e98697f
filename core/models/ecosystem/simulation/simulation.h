#pragma once

#include <cstdint>
#include <vector>

#include "core/models/ecosystem/simulation/field.h"
#include "core/models/ecosystem/simulation/night.h"
#include "core/models/ecosystem/simulation/rules.h"
#include "core/models/ecosystem/simulation/script.h"
#include "core/models/ecosystem/simulation/world.h"

namespace deme::ecosystem {

// Advances worlds under one set of rules. It holds only scratch memory, so one serves many worlds
// in turn. The caller keeps the standard floating-point mode.
class Simulation {
 public:
  // `rules` and `engine` must outlive it.
  Simulation(const Rules& rules, Engine& engine);

  // Day 0 of a run.
  World Start(RunSeed seed);

  // Plays the next day and night. Unless they finish, `world` stays as it was. A replay keeps a
  // register up to date, and with that it can have a script.
  DayEnd NextDay(World& world, Watch& watch, Register* known = nullptr,
                 DayScript* script = nullptr);

  // Like `NextDay`, up to `last_day`. Days without creatures cost nothing.
  DayEnd AdvanceTo(int64_t last_day, World& world, Watch& watch, Register* known = nullptr);

  // The next day on which `world` will have creatures; `kNever` if there is none.
  int64_t NextBusyDay(const World& world) const;

  // By species, of the day that was finished last.
  const std::vector<DayTally>& tallies() const { return night_.tallies; }

 private:
  DayEnd Forage(const World& morning, Watch& watch, bool scripted);
  // Counts the day that `world` has just finished into its totals and hash.
  void Conclude(World& world);

  const Rules& rules_;
  Engine& engine_;
  // What stands for each species in hashes. It follows from the name, not the place in the table.
  std::vector<uint32_t> species_tags_;
  Field field_;
  Night night_;
  std::vector<uint32_t> hashed_words_;
};

}  // namespace deme::ecosystem
