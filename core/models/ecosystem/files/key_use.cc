#include "core/models/ecosystem/files/key_use.h"

#include <algorithm>
#include <set>

#include "core/experiment/key_needs.h"
#include "core/models/ecosystem/runs/record.h"

namespace deme::ecosystem {
namespace {

using v1::Ecosystem;

bool HasSpace(const Ecosystem& e) { return e.mixing() == Ecosystem::SPATIAL; }

constexpr input::Need<Ecosystem> kNeeds[] = {
    {"world_size meal_time tick_rate reach movement_cost start_margin food_margin child_margin "
     "child_min_distance child_max_distance",
     HasSpace, "nobody walks under `mixing: random`"},
    {"species.speed", [](const Ecosystem& e) { return HasSpace(e) || HasHeritableSpeed(e); },
     "nobody walks under `mixing: random`"},
    {"heredity.min_speed heredity.max_speed", HasHeritableSpeed, "`heredity.speed_step` is 0"},
};

// Those that are there on day 0, or that an event or a mutation can bring.
std::set<std::string> OccurringSpecies(const Ecosystem& settings) {
  std::set<std::string> names;
  const auto add = [&names](const auto& entries) {
    for (const auto& entry : entries) {
      if (entry.value() > 0) names.emplace(entry.name());
    }
  };
  add(settings.population());
  for (const Ecosystem::Event& event : settings.events()) add(event.add());
  for (size_t before = 0; before < names.size();) {
    before = names.size();
    for (const Ecosystem::Species& species : settings.species()) {
      if (names.contains(std::string(species.name()))) add(species.mutates_to());
    }
  }
  return names;
}

}  // namespace

std::string WhyUnused(const input::KeyPath& key, const Ecosystem& settings) {
  std::string why = input::UnmetNeed<Ecosystem>(kNeeds, key, settings);
  if (!why.empty() ||
      !input::IsAmong(
          key,
          "species.speed species.shares species.mutates_to events.remove events.remove_share")) {
    return why;
  }
  const std::set<std::string> occurring = OccurringSpecies(settings);
  for (const input::Step& step : key.steps()) {
    if (!step.name.empty() && !occurring.contains(step.name))
      return absl::StrCat("there never is a `", step.name, "`; give it a `population`");
    // A chance of 0 of becoming a species is no reason for that species to occur.
    if (input::IsAmong(key, "species.mutates_to") && !step.name.empty()) break;
  }
  return "";
}

}  // namespace deme::ecosystem
