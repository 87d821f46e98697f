#include "core/models/ecosystem/simulation/random_seating.h"

#include <numeric>
#include <utility>

namespace deme::ecosystem {
namespace {

constexpr uint32_t kSeatsPerPulse = 1 << 14;

class FreeSeats {
 public:
  FreeSeats(size_t species, size_t food) : lone_eaters_(species), food_(food) {}

  uint32_t CountWithout(uint64_t avoided) const {
    size_t count = 2 * (food_ - next_vacant_);
    for (size_t species = 0; species < lone_eaters_.size(); ++species) {
      if ((avoided >> species & 1) == 0) count += lone_eaters_[species].size();
    }
    return static_cast<uint32_t>(count);
  }

  // Gives `creature` the free seat with that number, among those counted by `CountWithout`.
  void Take(uint32_t seat, uint64_t avoided, int32_t creature, Field& field) {
    for (size_t species = 0; species < lone_eaters_.size(); ++species) {
      if ((avoided >> species & 1) != 0) continue;
      std::vector<int32_t>& eaters = lone_eaters_[species];
      if (seat < eaters.size()) {
        const int32_t partner = std::exchange(eaters[seat], eaters.back());
        eaters.pop_back();
        field.seats[partner].partner = creature;
        field.seats[creature] = {field.seats[partner].food, kTick, partner};
        return;
      }
      seat -= eaters.size();
    }
    // Vacant items are all alike.
    field.seats[creature] = {static_cast<int32_t>(next_vacant_++), kTick, kNone};
    lone_eaters_[field.creatures[creature].species].push_back(creature);
  }

  // Scripts show the move to a seat as one step.
  static constexpr int32_t kTick = 1;

 private:
  // By species.
  std::vector<std::vector<int32_t>> lone_eaters_;
  size_t food_;
  size_t next_vacant_ = 0;
};

}  // namespace

DayEnd SeatAtRandom(const Rules& rules, Random random, Field& field, Watch& watch) {
  const auto count = static_cast<uint32_t>(field.creatures.size());
  std::vector<int32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  FreeSeats seats(rules.species.size(), field.food.size());

  for (uint32_t turn = 0; turn < count && turn < 2 * field.food.size(); ++turn) {
    if ((turn + 1) % kSeatsPerPulse == 0 && !watch.Pulse()) return DayEnd::kCancelled;
    std::swap(order[turn], order[turn + random.Below(count - turn)]);
    const int32_t creature = order[turn];
    uint64_t avoided = field.avoided.empty() ? 0 : field.avoided[creature];
    if (avoided != 0 && seats.CountWithout(avoided) == 0) avoided = 0;
    seats.Take(random.Below(seats.CountWithout(avoided)), avoided, creature, field);

    const int32_t food = field.seats[creature].food;
    const Point from = std::exchange(field.creatures[creature].position, field.food[food]);
    if (!field.legs.empty()) {
      field.legs[creature].push_back({0, FreeSeats::kTick, from, field.food[food], food});
    }
  }
  return DayEnd::kFinished;
}

}  // namespace deme::ecosystem
