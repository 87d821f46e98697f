#include "core/models/ecosystem/runs/conversions.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <utility>

#include "core/base/number_text.h"
#include "core/models/ecosystem/runs/events.h"
#include "core/models/ecosystem/runs/fault.h"

namespace deme {
namespace {

using ecosystem::Fault;
using ecosystem::Rules;

// Decimal numbers that add or multiply to a whole one may miss it by this share in binary.
constexpr double kDecimalSlack = 1e-12;

// A mapping from species' names to values, as a vector by species.
template <typename Value, typename Entries>
absl::StatusOr<std::vector<Value>> BySpecies(const v1::Ecosystem& settings, const std::string& key,
                                             const Entries& entries, Value missing) {
  const auto& table = settings.species();
  std::vector<Value> values(table.size(), missing);
  for (const auto& entry : entries) {
    const auto found = std::find_if(table.begin(), table.end(), [&](const auto& species) {
      return species.name() == entry.name();
    });
    if (found == table.end()) {
      return Fault(absl::StrCat(key, ".", entry.name()), ecosystem::kNoSuchSpecies);
    }
    values[found - table.begin()] = entry.value();
  }
  return values;
}

absl::StatusOr<ecosystem::Species> SpeciesOf(const v1::Ecosystem& settings, int index) {
  const v1::Ecosystem::Species& given = settings.species(index);
  const std::string key = absl::StrCat("species.", given.name());
  for (int earlier = 0; earlier < index; ++earlier) {
    if (settings.species(earlier).name() == given.name()) return Fault(key, "is defined twice");
  }
  if (!(given.speed() > 0)) return Fault(key + ".speed", "a species needs a positive speed");
  ecosystem::Species species = {std::string(given.name()), static_cast<float>(given.speed())};

  DEME_ASSIGN_OR_RETURN(species.shares, BySpecies(settings, key + ".shares", given.shares(), -1.0));
  for (int other = 0; other < settings.species_size(); ++other) {
    if (species.shares[other] >= 0) continue;
    return Fault(key + ".shares", "has no share against ", settings.species(other).name(),
                 "; every ordered pair of species needs one, from 0 to 1");
  }

  DEME_ASSIGN_OR_RETURN(std::vector<double> chances,
                        BySpecies(settings, key + ".mutates_to", given.mutates_to(), 0.0));
  const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
  if (chances[index] > 0) {
    return Fault(absl::StrCat(key, ".mutates_to.", given.name()),
                 "a species cannot mutate into itself; name another");
  }
  if (sum > 1 + kDecimalSlack) {
    return Fault(key + ".mutates_to", "the chances add up to ", sum, "; at most 1 is possible");
  }
  if (sum > 0) species.mutates_to = std::move(chances);
  return species;
}

absl::Status CheckRanges(const Rules& rules) {
  struct Margin {
    const char* key;
    uint32_t width;
    uint32_t least_size;
  };
  for (const Margin& margin :
       {Margin{"start_margin", rules.start_margin, 2 * rules.start_margin + 1},
        Margin{"food_margin", rules.food_margin, 2 * rules.food_margin + 1},
        Margin{"child_margin", rules.child_margin, 2 * rules.child_margin}}) {
    if (rules.world_size >= margin.least_size) continue;
    return Fault("world_size", rules.world_size, " leaves no room inside a ", margin.key, " of ",
                 margin.width, "; make it at least ", margin.least_size, ", or the margin smaller");
  }
  if (rules.child_min_distance > rules.child_max_distance) {
    return Fault("child_min_distance", "must be at most child_max_distance, which is ",
                 NumberText(rules.child_max_distance));
  }
  if (rules.min_speed > rules.max_speed) {
    return Fault("heredity.min_speed", "must be at most max_speed, which is ",
                 NumberText(rules.max_speed));
  }
  return absl::OkStatus();
}

absl::Status CheckPace(const Rules& rules, const std::string& key, double speed) {
  const double ticks = rules.world_size * std::numbers::sqrt2 / speed * rules.tick_rate;
  if (rules.random_mixing || ticks <= ecosystem::kMaxWalkTicks) return absl::OkStatus();
  return Fault(key, "at ", speed, " a walk across the world takes more than the limit of ",
               ecosystem::kMaxWalkTicks, " ticks; raise it, or lower tick_rate or world_size");
}

Rules ConstantsOf(const v1::Ecosystem& settings) {
  const double meal_ticks = settings.meal_time() * settings.tick_rate() * (1 - kDecimalSlack);
  return {.food = settings.food(),
          .world_size = settings.world_size(),
          .start_margin = settings.start_margin(),
          .food_margin = settings.food_margin(),
          .child_margin = settings.child_margin(),
          .tick_rate = settings.tick_rate(),
          .meal_ticks = static_cast<int32_t>(std::ceil(meal_ticks)),
          .reach = static_cast<float>(settings.reach()),
          .random_mixing = settings.mixing() == v1::Ecosystem::RANDOM,
          .memory_days = settings.memory_days(),
          .lone_score = settings.lone_score(),
          .movement_cost = settings.movement_cost(),
          .survival_slope = settings.survival_slope(),
          .birth_threshold = settings.birth_threshold(),
          .birth_slope = settings.birth_slope(),
          .child_min_distance = settings.child_min_distance(),
          .child_max_distance = settings.child_max_distance(),
          .speed_step = settings.heredity().speed_step(),
          .min_speed = settings.heredity().min_speed(),
          .max_speed = settings.heredity().max_speed()};
}

}  // namespace

absl::StatusOr<Rules> RulesOf(const v1::Ecosystem& settings) {
  if (settings.species().empty() || settings.species_size() > ecosystem::kMaxSpecies) {
    return Fault("species", "there must be from 1 to ", ecosystem::kMaxSpecies,
                 ", counting the built-in ones");
  }
  Rules rules = ConstantsOf(settings);
  DEME_RETURN_IF_ERROR(CheckRanges(rules));
  for (int i = 0; i < settings.species_size(); ++i) {
    DEME_ASSIGN_OR_RETURN(ecosystem::Species species, SpeciesOf(settings, i));
    DEME_RETURN_IF_ERROR(CheckPace(rules, "species." + species.name + ".speed", species.speed));
    rules.species.push_back(std::move(species));
  }
  if (rules.speed_step > 0) {
    DEME_RETURN_IF_ERROR(CheckPace(rules, "heredity.min_speed", rules.min_speed));
  }
  DEME_ASSIGN_OR_RETURN(rules.population,
                        BySpecies(settings, "population", settings.population(), 0U));
  const uint64_t creatures =
      std::accumulate(rules.population.begin(), rules.population.end(), uint64_t{0});
  if (creatures > ecosystem::kMaxCreatures) return ecosystem::TooMany("population", creatures);
  DEME_ASSIGN_OR_RETURN(rules.calendar, CheckedCalendarOf(settings));
  return rules;
}

absl::Status StatusOf(ecosystem::DayEnd end, int64_t day) {
  switch (end) {
    case ecosystem::DayEnd::kFinished:
      return absl::OkStatus();
    case ecosystem::DayEnd::kCancelled:
      break;
    case ecosystem::DayEnd::kTooManyCreatures:
      return absl::OutOfRangeError(absl::StrCat("on day ", day,
                                                " the population passed the limit of ",
                                                ecosystem::kMaxCreatures, " creatures"));
    case ecosystem::DayEnd::kTooManyTicks:
      return absl::OutOfRangeError(absl::StrCat("day ", day, " passed the limit of ",
                                                ecosystem::kMaxDayTicks,
                                                " ticks; lower tick_rate or meal_time"));
  }
  return absl::CancelledError("the run was cancelled");
}

}  // namespace deme
