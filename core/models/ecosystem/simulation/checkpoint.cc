#include "core/models/ecosystem/simulation/checkpoint.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "core/math/seal.h"

namespace deme::ecosystem {
namespace {

constexpr uint8_t kVersion = 1;

template <typename Number>
void Put(Number number, std::string& bytes) {
  const auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  bytes.append(raw.data(), raw.size());
}

// Gives zeros after the end, and remembers that it did.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  template <typename Number>
  Number Take() {
    std::array<char, sizeof(Number)> raw{};
    TakeBytes(raw.size()).copy(raw.data(), raw.size());
    return std::bit_cast<Number>(raw);
  }

  std::string_view TakeBytes(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    overran_ = overran_ || taken.size() < size;
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool at_end() const { return rest_.empty(); }
  bool overran() const { return overran_; }

 private:
  std::string_view rest_;
  bool overran_ = false;
};

void PutMemories(std::span<const uint32_t> avoids_until, std::string& bytes) {
  Put<uint8_t>(std::ranges::count_if(avoids_until, [](uint32_t day) { return day > 0; }), bytes);
  for (size_t species = 0; species < avoids_until.size(); ++species) {
    if (avoids_until[species] == 0) continue;
    Put<uint8_t>(species, bytes);
    Put(avoids_until[species], bytes);
  }
}

bool TakeMemories(size_t width, Cursor& cursor, std::vector<uint32_t>& avoids_until) {
  const size_t row = avoids_until.size();
  avoids_until.resize(row + width);
  for (int left = cursor.Take<uint8_t>(); left > 0; --left) {
    const size_t species = cursor.Take<uint8_t>();
    if (species >= width) return false;
    avoids_until[row + species] = cursor.Take<uint32_t>();
  }
  return true;
}

bool TakeCreatures(const Rules& rules, Cursor& cursor, World& world) {
  // A first step may carry a creature past its food, by less than the reach.
  const float border = rules.reach + 1;
  const auto is_inside = [&](float at) {
    return at >= -border && at <= static_cast<float>(rules.world_size) + border;
  };
  auto slowest = static_cast<float>(rules.min_speed);
  auto fastest = static_cast<float>(rules.max_speed);
  for (const Species& species : rules.species) {
    slowest = std::min(slowest, species.speed);
    fastest = std::max(fastest, species.speed);
  }

  std::vector<uint32_t> counts(rules.species.size());
  while (!cursor.at_end()) {
    Creature& creature = world.creatures.emplace_back();
    creature.species = cursor.Take<uint8_t>();
    if (creature.species >= counts.size() || world.creatures.size() > kMaxCreatures) return false;
    ++counts[creature.species];
    creature.position = {cursor.Take<float>(), cursor.Take<float>()};
    creature.speed =
        rules.speed_step > 0 ? cursor.Take<float>() : rules.species[creature.species].speed;
    if (!is_inside(creature.position.x) || !is_inside(creature.position.y)) return false;
    if (!(creature.speed >= slowest && creature.speed <= fastest)) return false;
    if (rules.memory_days > 0 && !TakeMemories(counts.size(), cursor, world.avoids_until)) {
      return false;
    }
  }
  return std::ranges::equal(counts, world.totals, {}, {}, &RunTally::population);
}

}  // namespace

std::string SaveWorld(const Rules& rules, const World& world) {
  const size_t width = rules.species.size();
  std::string bytes;
  Put(kVersion, bytes);
  Put<uint8_t>(width, bytes);
  Put(world.seed.seed, bytes);
  Put(world.seed.replicate, bytes);
  Put<uint32_t>(world.day, bytes);
  bytes += world.hash.bytes();
  for (const RunTally& total : world.totals) {
    for (const uint32_t number : {total.population, total.extinct_day}) Put(number, bytes);
    for (const uint64_t number : {total.creature_days, total.born, total.died, total.eaten}) {
      Put(number, bytes);
    }
    if (rules.calendar.removes()) Put(total.removed, bytes);
  }
  for (size_t i = 0; i < world.creatures.size(); ++i) {
    const Creature& creature = world.creatures[i];
    Put<uint8_t>(creature.species, bytes);
    Put(creature.position, bytes);
    if (rules.speed_step > 0) Put(creature.speed, bytes);
    if (rules.memory_days > 0) PutMemories({&world.avoids_until[i * width], width}, bytes);
  }
  return WithSeal(std::move(bytes));
}

std::optional<World> LoadWorld(const Rules& rules, std::string_view bytes) {
  const std::optional<std::string_view> body = WithoutSeal(bytes);
  if (!body) return std::nullopt;

  Cursor cursor(*body);
  if (cursor.Take<uint8_t>() != kVersion) return std::nullopt;
  if (cursor.Take<uint8_t>() != rules.species.size()) return std::nullopt;
  World world;
  world.seed = {cursor.Take<uint64_t>(), cursor.Take<uint64_t>()};
  world.day = cursor.Take<uint32_t>();
  world.hash = CourseHash(cursor.TakeBytes(CourseHash::kSize));
  world.totals.resize(rules.species.size());
  for (RunTally& total : world.totals) {
    total = {cursor.Take<uint32_t>(), cursor.Take<uint32_t>(), cursor.Take<uint64_t>(),
             cursor.Take<uint64_t>(), cursor.Take<uint64_t>(), cursor.Take<uint64_t>()};
    if (rules.calendar.removes()) total.removed = cursor.Take<uint64_t>();
  }
  if (!TakeCreatures(rules, cursor, world) || cursor.overran()) return std::nullopt;
  return world;
}

size_t SavedSizeBound(const Rules& rules, size_t creatures) {
  const size_t width = rules.species.size();
  const size_t memories = std::min<size_t>(width, rules.memory_days);
  return 64 + width * sizeof(RunTally) + creatures * (14 + 5 * memories);
}

}  // namespace deme::ecosystem
