#include "core/models/ecosystem/simulation/simulation.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/models/ecosystem/simulation/morning.h"
#include "core/models/ecosystem/simulation/random_seating.h"
#include "core/models/ecosystem/simulation/scripting.h"
#include "core/models/ecosystem/simulation/streams.h"

namespace deme::ecosystem {
namespace {

uint32_t TagOf(const Species& species) {
  CourseHash hash;
  hash.Add(species.name);
  uint32_t tag = 0;
  std::memcpy(&tag, hash.bytes().data(), sizeof(tag));
  return tag;
}

void AddToTotal(const DayTally& tally, int64_t day, RunTally& total) {
  total.population = tally.population;
  total.creature_days += tally.foragers;
  total.born += tally.born;
  total.died += tally.died;
  total.eaten += tally.eaten;
  total.removed += tally.removed;
  if (tally.population > 0) {
    total.extinct_day = 0;
  } else if (tally.foragers + tally.removed > 0 && total.extinct_day == 0) {
    total.extinct_day = static_cast<uint32_t>(day);
  }
}

}  // namespace

Simulation::Simulation(const Rules& rules, Engine& engine) : rules_(rules), engine_(engine) {
  for (const Species& species : rules.species) species_tags_.push_back(TagOf(species));
}

World Simulation::Start(RunSeed seed) {
  World world = {.seed = seed};
  world.totals.resize(rules_.species.size());
  AddCreatures(rules_, rules_.population, 0, world);
  night_.tallies.clear();
  for (const uint32_t count : rules_.population) night_.tallies.push_back({.population = count});
  Conclude(world);
  return world;
}

DayEnd Simulation::NextDay(World& world, Watch& watch, Register* known, DayScript* script) {
  const int64_t day = world.day + 1;
  const Changes changes = rules_.calendar.ChangesOn(day);
  const World* morning = &world;
  World changed;
  std::vector<int32_t> removed;
  std::vector<int32_t> newcomers;
  if (!changes.removals.empty() || !changes.newcomers.empty()) {
    changed = world;
    morning = &changed;
  }
  if (!changes.removals.empty()) removed = RemoveCreatures(rules_, changes.removals, day, changed);
  if (!changes.newcomers.empty()) {
    if (changed.creatures.size() + changes.NewcomersInAll() > kMaxCreatures) {
      return DayEnd::kTooManyCreatures;
    }
    const std::vector<uint32_t> counts(changes.newcomers.begin(), changes.newcomers.end());
    newcomers = AddCreatures(rules_, counts, day, changed);
  }

  if (const DayEnd end = Forage(*morning, watch, script != nullptr); end != DayEnd::kFinished) {
    return end;
  }
  if (!watch.Pulse()) return DayEnd::kCancelled;
  night_.Pass(rules_, *morning, field_);
  if (night_.creatures.size() > kMaxCreatures) return DayEnd::kTooManyCreatures;
  for (const int32_t place : removed) ++night_.tallies[world.creatures[place].species].removed;
  if (script != nullptr) *script = WriteScript(rules_, *morning, night_, field_);
  if (known != nullptr) {
    StrikeFromRegister(world, removed, *known, script);
    UpdateRegister(day, newcomers, night_, *known, script);
  }

  world.day = day;
  world.creatures.swap(night_.creatures);
  world.avoids_until.swap(night_.avoids_until);
  if (!field_.creatures.empty() || !removed.empty()) Conclude(world);
  return DayEnd::kFinished;
}

DayEnd Simulation::AdvanceTo(int64_t last_day, World& world, Watch& watch, Register* known) {
  while (world.day < last_day) {
    const int64_t busy_day = NextBusyDay(world);
    if (busy_day > last_day) {
      world.day = last_day;
      night_.tallies.assign(rules_.species.size(), {});
      break;
    }
    world.day = busy_day - 1;
    if (const DayEnd end = NextDay(world, watch, known); end != DayEnd::kFinished) return end;
  }
  return DayEnd::kFinished;
}

int64_t Simulation::NextBusyDay(const World& world) const {
  return world.creatures.empty() ? rules_.calendar.NextArrivalAfter(world.day) : world.day + 1;
}

DayEnd Simulation::Forage(const World& morning, Watch& watch, bool scripted) {
  const int64_t day = morning.day + 1;
  const size_t count = morning.creatures.size();
  if (!watch.Pulse()) return DayEnd::kCancelled;
  ScatterFood(rules_, morning.seed, day, field_.food);
  field_.creatures = morning.creatures;
  field_.seats.assign(count, {});
  field_.legs.assign(scripted ? count : 0, {});
  if (rules_.memory_days > 0) {
    const size_t width = rules_.species.size();
    field_.avoided.assign(count, 0);
    for (size_t i = 0; i < count; ++i) {
      for (size_t species = 0; species < width; ++species) {
        const bool avoids = morning.avoids_until[i * width + species] >= day;
        field_.avoided[i] |= static_cast<uint64_t>(avoids) << species;
      }
    }
  }
  if (!rules_.random_mixing) return engine_.Forage(rules_, field_, watch);
  return SeatAtRandom(rules_, StreamFor(morning.seed, day, Purpose::kSeats), field_, watch);
}

void Simulation::Conclude(World& world) {
  uint64_t eaten = 0;
  uint64_t feed_score = 0;
  for (size_t species = 0; species < world.totals.size(); ++species) {
    const DayTally& tally = night_.tallies[species];
    AddToTotal(tally, world.day, world.totals[species]);
    eaten += tally.eaten;
    feed_score += tally.feed_score;
  }

  constexpr size_t kHeadWords = 5;
  hashed_words_.resize(kHeadWords + 4 * world.creatures.size());
  uint32_t* word = hashed_words_.data();
  *word++ = static_cast<uint32_t>(world.day);
  for (const uint64_t sum : {eaten, feed_score}) {
    *word++ = static_cast<uint32_t>(sum);
    *word++ = static_cast<uint32_t>(sum >> 32);
  }
  for (const Creature& creature : world.creatures) {
    *word++ = std::bit_cast<uint32_t>(creature.position.x);
    *word++ = std::bit_cast<uint32_t>(creature.position.y);
    *word++ = std::bit_cast<uint32_t>(creature.speed);
    *word++ = species_tags_[creature.species];
  }
  world.hash.Add(hashed_words_);
}

}  // namespace deme::ecosystem
