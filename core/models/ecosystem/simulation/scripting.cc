#include "core/models/ecosystem/simulation/scripting.h"

#include <algorithm>
#include <utility>

namespace deme::ecosystem {
namespace {

void ScriptMeals(const Rules& rules, const Field& field, DayScript& script) {
  for (const Point position : field.food) script.food.push_back({.position = position});
  for (int32_t i = 0; i < std::ssize(field.seats); ++i) {
    const Seat& seat = field.seats[i];
    if (seat.food == kNone) continue;
    const bool shared = seat.partner != kNone;
    const int32_t partner_tick = shared ? field.seats[seat.partner].tick : kNone;
    if (shared && std::pair(partner_tick, seat.partner) < std::pair(seat.tick, i)) continue;
    FoodScript& food = script.food[seat.food];
    food.first_eater = i;
    food.second_eater = seat.partner;
    food.gone_tick = seat.tick + rules.meal_ticks + 1;
    food.closed_tick = shared ? partner_tick : food.gone_tick;
    script.ticks = std::max(script.ticks, food.gone_tick);
  }
}

}  // namespace

DayScript WriteScript(const Rules& rules, const World& morning, const Night& night, Field& field) {
  DayScript script = {.day = morning.day + 1};
  ScriptMeals(rules, field, script);
  size_t place = 0;
  for (int32_t i = 0; i < std::ssize(field.creatures); ++i) {
    const Creature& creature = field.creatures[i];
    const Night::Fate& fate = night.fates()[i];
    const Seat& seat = field.seats[i];
    script.creatures.push_back({{.species = static_cast<int32_t>(creature.species),
                                 .speed = creature.speed,
                                 .start = morning.creatures[i].position},
                                creature.position,
                                std::move(field.legs[i]),
                                seat.tick,
                                seat.food,
                                seat.partner,
                                ShareOf(rules, field, i),
                                fate.feed_score,
                                fate.survives});
    if (fate.survives) ++place;
    if (fate.has_child) {
      const Creature& child = night.creatures[place++];
      script.births.push_back({.parent = i,
                               .species = static_cast<int32_t>(child.species),
                               .speed = child.speed,
                               .position = child.position});
    }
  }
  return script;
}

Register FirstRegister(const World& world) {
  Register known;
  while (known.next_id < world.creatures.size()) known.entries.push_back({known.next_id++, 0});
  return known;
}

Individual IndividualAt(const World& world, const Register& known, size_t place) {
  const Creature& creature = world.creatures[place];
  const Register::Entry& entry = known.entries[place];
  return {.id = entry.id,
          .species = static_cast<int32_t>(creature.species),
          .speed = creature.speed,
          .birth_day = entry.birth_day,
          .parent_id = entry.parent_id,
          .start = creature.position};
}

void StrikeFromRegister(const World& world, std::span<const int32_t> removed, Register& known,
                        DayScript* script) {
  if (removed.empty()) return;
  auto next = removed.begin();
  size_t kept = 0;
  for (int32_t place = 0; place < std::ssize(known.entries); ++place) {
    if (next == removed.end() || *next != place) {
      known.entries[kept++] = known.entries[place];
      continue;
    }
    ++next;
    if (script != nullptr) script->removed.push_back(IndividualAt(world, known, place));
  }
  known.entries.resize(kept);
}

void UpdateRegister(int64_t day, std::span<const int32_t> newcomers, const Night& night,
                    Register& known, DayScript* script) {
  const auto enter = [&](int64_t parent_id) {
    return Register::Entry{known.next_id++, static_cast<int32_t>(day), parent_id};
  };
  const std::vector<Register::Entry> residents = std::exchange(known.entries, {});
  known.entries.reserve(night.creatures.size());
  auto resident = residents.begin();
  auto newcomer = newcomers.begin();
  size_t births = 0;
  for (int32_t i = 0; i < std::ssize(night.fates()); ++i) {
    const bool is_new = newcomer != newcomers.end() && *newcomer == i;
    if (is_new) ++newcomer;
    const Register::Entry entry = is_new ? enter(kNone) : *resident++;
    if (script != nullptr) {
      script->creatures[i].id = entry.id;
      script->creatures[i].birth_day = entry.birth_day;
      script->creatures[i].parent_id = entry.parent_id;
    }
    if (night.fates()[i].survives) known.entries.push_back(entry);
    if (night.fates()[i].has_child) {
      known.entries.push_back(enter(static_cast<int64_t>(entry.id)));
      if (script != nullptr) script->births[births++].id = known.entries.back().id;
    }
  }
}

}  // namespace deme::ecosystem
