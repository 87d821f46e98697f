#include "core/models/ecosystem/simulation/morning.h"

#include <algorithm>
#include <utility>

#include "core/models/ecosystem/simulation/streams.h"

namespace deme::ecosystem {
namespace {

Point WholePoint(uint32_t world_size, uint32_t margin, Random& random) {
  const uint32_t range = world_size - 2 * margin;
  const uint32_t x = margin + random.Below(range);
  const uint32_t y = margin + random.Below(range);
  return {static_cast<float>(x), static_cast<float>(y)};
}

std::vector<Creature> MakeCreatures(const Rules& rules, std::span<const uint32_t> headcounts,
                                    Random& random) {
  std::vector<Creature> creatures;
  for (uint32_t species = 0; species < headcounts.size(); ++species) {
    creatures.insert(creatures.end(), headcounts[species],
                     {{}, rules.species[species].speed, species});
  }
  const auto count = static_cast<uint32_t>(creatures.size());
  for (uint32_t i = 0; i < count; ++i) {
    std::swap(creatures[i], creatures[i + random.Below(count - i)]);
    creatures[i].position = WholePoint(rules.world_size, rules.start_margin, random);
  }
  return creatures;
}

// A share is rounded up or down at random, so that it is right on average in a small population
// too.
uint32_t CountToRemove(const Removal& removal, uint32_t present, Random& random) {
  uint64_t count = removal.count;
  if (removal.share > 0) count += (removal.share * present + random.Bits()) / kWholeShare;
  return static_cast<uint32_t>(std::min<uint64_t>(count, present));
}

}  // namespace

void ScatterFood(const Rules& rules, RunSeed seed, int64_t day, std::vector<Point>& food) {
  Random random = StreamFor(seed, day, Purpose::kFood);
  food.resize(rules.calendar.FoodOn(day, rules.food));
  for (Point& item : food) item = WholePoint(rules.world_size, rules.food_margin, random);
}

std::vector<int32_t> AddCreatures(const Rules& rules, std::span<const uint32_t> headcounts,
                                  int64_t day, World& world) {
  Random random = StreamFor(world.seed, day, Purpose::kNewcomers);
  const std::vector<Creature> newcomers = MakeCreatures(rules, headcounts, random);
  const std::vector<Creature> residents = std::exchange(world.creatures, {});
  const std::vector<uint32_t> memories = std::exchange(world.avoids_until, {});
  const size_t width = rules.memory_days > 0 ? rules.species.size() : 0;
  const auto total = static_cast<uint32_t>(residents.size() + newcomers.size());
  world.creatures.resize(total);
  world.avoids_until.resize(total * width);

  // An early place in the list wins ties, so newcomers are mixed in rather than put last.
  std::vector<int32_t> places;
  for (uint32_t place = 0; place < total; ++place) {
    if (random.Below(total - place) < newcomers.size() - places.size()) {
      world.creatures[place] = newcomers[places.size()];
      places.push_back(static_cast<int32_t>(place));
    } else {
      const size_t resident = place - places.size();
      world.creatures[place] = residents[resident];
      std::copy_n(memories.data() + resident * width, width,
                  world.avoids_until.data() + place * width);
    }
  }
  return places;
}

std::vector<int32_t> RemoveCreatures(const Rules& rules, std::span<const Removal> removals,
                                     int64_t day, World& world) {
  Random random = StreamFor(world.seed, day, Purpose::kRemovals);
  std::vector<uint32_t> unseen(removals.size());
  for (const Creature& creature : world.creatures) ++unseen[creature.species];
  std::vector<uint32_t> to_remove(removals.size());
  for (size_t species = 0; species < removals.size(); ++species) {
    if (unseen[species] == 0) continue;
    to_remove[species] = CountToRemove(removals[species], unseen[species], random);
  }

  const size_t width = rules.memory_days > 0 ? rules.species.size() : 0;
  std::vector<int32_t> places;
  size_t kept = 0;
  for (size_t place = 0; place < world.creatures.size(); ++place) {
    const uint32_t species = world.creatures[place].species;
    if (to_remove[species] > 0 && random.Below(unseen[species]--) < to_remove[species]) {
      --to_remove[species];
      places.push_back(static_cast<int32_t>(place));
      continue;
    }
    world.creatures[kept] = world.creatures[place];
    for (size_t other = 0; other < width; ++other) {
      world.avoids_until[kept * width + other] = world.avoids_until[place * width + other];
    }
    ++kept;
  }
  world.creatures.resize(kept);
  world.avoids_until.resize(kept * width);
  return places;
}

}  // namespace deme::ecosystem
