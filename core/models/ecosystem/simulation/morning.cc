#include "core/models/ecosystem/simulation/morning.h"

#include <algorithm>
#include <utility>

#include "core/models/ecosystem/simulation/streams.h"

namespace deme::ecosystem {
namespace {

// The last event up to and including that day, or null.
const Event* LatestEvent(const Rules& rules, int64_t day) {
  const auto later = std::partition_point(rules.events.begin(), rules.events.end(),
                                          [day](const Event& event) { return event.day <= day; });
  return later == rules.events.begin() ? nullptr : &*(later - 1);
}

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

}  // namespace

const Event* EventOn(const Rules& rules, int64_t day) {
  const Event* event = LatestEvent(rules, day);
  return event != nullptr && event->day == day ? event : nullptr;
}

uint32_t FoodOn(const Rules& rules, int64_t day) {
  const Event* event = LatestEvent(rules, day);
  if (event == nullptr) return rules.food;
  return event->day == day ? event->food_that_day : event->food_afterwards;
}

void ScatterFood(const Rules& rules, RunSeed seed, int64_t day, std::vector<Point>& food) {
  Random random = StreamFor(seed, day, Purpose::kFood);
  food.resize(FoodOn(rules, day));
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

}  // namespace deme::ecosystem
