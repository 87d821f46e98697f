#include "core/models/ecosystem/simulation/night.h"

#include <algorithm>

#include "core/math/elementary.h"
#include "core/models/ecosystem/simulation/streams.h"
#include "core/models/ecosystem/simulation/walk.h"

namespace deme::ecosystem {
namespace {

// A share below this is remembered.
constexpr double kFairShare = 0.5;
constexpr size_t kFatesAhead = 16;

// An eater took a step in every tick before the one in which it sat down.
double MovementCost(const Rules& rules, float speed, const Seat& seat) {
  if (rules.random_mixing || seat.food == kNone) return 0;
  const double distance = seat.tick * double{Stride(speed, rules.tick_rate)};
  return rules.movement_cost * distance * speed;
}

Point Birthplace(const Rules& rules, Point parent, Random& random) {
  const SineCosine direction = SineCosineOfTurns(random.Uniform());
  const double spread = rules.child_max_distance - rules.child_min_distance;
  const double distance = rules.child_min_distance + random.Uniform() * spread;
  const double low = rules.child_margin;
  const double high = rules.world_size - rules.child_margin;
  return {static_cast<float>(std::clamp(parent.x + distance * direction.cosine, low, high)),
          static_cast<float>(std::clamp(parent.y + distance * direction.sine, low, high))};
}

// A speed that is out of bounds to begin with moves no further out.
float MutatedSpeed(const Rules& rules, double speed, Random& random) {
  const double mutated = speed + (2 * random.Uniform() - 1) * rules.speed_step;
  return static_cast<float>(
      std::clamp(mutated, std::min(rules.min_speed, speed), std::max(rules.max_speed, speed)));
}

void MutateSpecies(const Rules& rules, Creature& child, Random& random) {
  const std::vector<double>& chances = rules.species[child.species].mutates_to;
  const double draw = random.Uniform();
  double sum = 0;
  for (uint32_t species = 0; species < chances.size(); ++species) {
    sum += chances[species];
    if (draw < sum) {
      child.species = species;
      child.speed = rules.species[species].speed;
      return;
    }
  }
}

}  // namespace

double ShareOf(const Rules& rules, const Field& field, size_t creature) {
  const Seat& seat = field.seats[creature];
  if (seat.partner == kNone) return seat.food == kNone ? 0 : rules.lone_score;
  const Species& species = rules.species[field.creatures[creature].species];
  return species.shares[field.creatures[seat.partner].species];
}

void Night::Pass(const Rules& rules, const World& morning, const Field& field) {
  tallies.assign(rules.species.size(), {});
  DrawFates(rules, morning.seed, morning.day + 1, field);
  Breed(rules, morning.seed, morning.day + 1, field);
  for (DayTally& tally : tallies) tally.population = tally.foragers - tally.died + tally.born;
  avoids_until.clear();
  if (rules.memory_days > 0) Remember(rules, morning, field);
}

void Night::DrawFates(const Rules& rules, RunSeed seed, int64_t day, const Field& field) {
  Random random = StreamFor(seed, day, Purpose::kFates);
  fates_.resize(field.creatures.size());
  for (size_t i = 0; i < fates_.size(); ++i) {
    const Creature& creature = field.creatures[i];
    // In a large world a partner is far away in memory.
    const Seat& later = field.seats[std::min(i + kFatesAhead, fates_.size() - 1)];
    __builtin_prefetch(&field.creatures[std::max(later.partner, 0)]);
    const double share = ShareOf(rules, field, i);
    double score = share;
    if (rules.movement_cost > 0) {
      score = std::max(share - MovementCost(rules, creature.speed, field.seats[i]), 0.0);
    }
    const double survival = std::min(rules.survival_slope * score, 1.0);
    const double birth = std::min(rules.birth_slope * (score - rules.birth_threshold), 1.0);
    // One draw decides both: among survivors it is still uniform, below `survival`.
    const double draw = random.Uniform();
    const bool survives = draw < survival;
    fates_[i] = {score, survives, draw < survival * birth};

    DayTally& tally = tallies[creature.species];
    ++tally.foragers;
    tally.died += survives ? 0 : 1;
    tally.eaten += ToFixed(share);
    tally.feed_score += ToFixed(score);
  }
}

void Night::Breed(const Rules& rules, RunSeed seed, int64_t day, const Field& field) {
  // Fates are unpredictable, so every creature is written twice and the count says what stays.
  creatures.resize(2 * fates_.size());
  children_.resize(fates_.size());
  uint32_t count = 0;
  size_t born = 0;
  for (size_t i = 0; i < fates_.size(); ++i) {
    creatures[count] = creatures[count + 1] = field.creatures[i];
    children_[born] = count + 1;
    born += static_cast<size_t>(fates_[i].has_child);
    count += static_cast<uint32_t>(fates_[i].survives) + static_cast<uint32_t>(fates_[i].has_child);
  }
  creatures.resize(count);

  Random places = StreamFor(seed, day, Purpose::kBirthplaces);
  Random speeds = StreamFor(seed, day, Purpose::kSpeedMutation);
  Random kinds = StreamFor(seed, day, Purpose::kSpeciesMutation);
  for (size_t i = 0; i < born; ++i) {
    Creature& child = creatures[children_[i]];
    child.position = Birthplace(rules, child.position, places);
    if (rules.speed_step > 0) child.speed = MutatedSpeed(rules, child.speed, speeds);
    if (!rules.species[child.species].mutates_to.empty()) MutateSpecies(rules, child, kinds);
    ++tallies[child.species].born;
  }
}

void Night::Remember(const Rules& rules, const World& morning, const Field& field) {
  const size_t width = rules.species.size();
  const auto day = static_cast<uint32_t>(morning.day + 1);
  avoids_until.resize(creatures.size() * width);
  uint32_t* row = avoids_until.data();
  for (size_t i = 0; i < fates_.size(); ++i) {
    if (!fates_[i].survives) continue;
    for (size_t species = 0; species < width; ++species) {
      const uint32_t until = morning.avoids_until[i * width + species];
      row[species] = until > day ? until : 0;
    }
    const int32_t partner = field.seats[i].partner;
    if (partner != kNone && ShareOf(rules, field, i) < kFairShare) {
      row[field.creatures[partner].species] = day + rules.memory_days;
    }
    row += fates_[i].has_child ? 2 * width : width;
  }
}

}  // namespace deme::ecosystem
