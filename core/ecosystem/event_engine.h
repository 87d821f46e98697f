#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/ecosystem/agenda.h"
#include "core/ecosystem/field.h"
#include "core/ecosystem/open_food.h"
#include "core/ecosystem/walk.h"

namespace deme::ecosystem {

// Jumps from the closing of one food item to the next. Two facts make those the only events:
//
// - A walker's arrival is known when it sets out, and only the closing of its food turns it away.
//   So the two earliest arrivals at an item say when that closes.
// - Open food only dwindles. So a walker that loses its target can pick again at once, for its next
//   turn. Should that food close first, it picks once more, having taken no step.
//
// With memory, an item's first eater is an event too, since it turns away those who avoid it.
class EventEngine final : public Engine {
 public:
  DayEnd Forage(const Rules& rules, Field& field, Watch& watch) override;

 private:
  struct Walker {
    Walk walk;
    int32_t food = kNone;
    // The next one that is bound for the same food.
    int32_t next = kNone;
  };

  struct Table {
    // The moments of the two earliest arrivals.
    uint64_t first = Agenda::kNever;
    uint64_t second = Agenda::kNever;
    Point position;
    // The head of the list of those bound for it, including any eater.
    int32_t walkers = kNone;

    void Expect(uint64_t arrival) {
      second = std::min(second, std::max(first, arrival));
      first = std::min(first, arrival);
    }
  };

  void Wake();
  void Close(int32_t food, uint64_t moment);
  void SeatFirstEater(int32_t food, uint64_t moment);
  void Seat(uint64_t arrival, int32_t food, int32_t partner);
  // The moment of the next event at `food`.
  uint64_t Due(int32_t food) const;

  Point PositionAt(int32_t walker, int32_t tick) const;
  void ScriptLeg(int32_t walker, int32_t end_tick);
  // Queues a pick for `walker`'s turn in `tick`.
  void QueuePick(int32_t walker, Point position, int32_t tick);
  // Sends the queued walkers on their way.
  void Pick();
  void ApplyMemories();

  const Rules* rules_ = nullptr;
  Field* field_ = nullptr;
  Watch* watch_ = nullptr;
  bool remembers_ = false;
  bool cancelled_ = false;
  int64_t work_since_pulse_ = 0;

  std::vector<Walker> walkers_;
  std::vector<Table> tables_;
  Agenda agenda_;
  OpenFood open_;
  Company company_;

  Queries queries_;
  std::array<int32_t, Queries::kCapacity> queued_walkers_{};
  std::array<int32_t, Queries::kCapacity> queued_ticks_{};
};

}  // namespace deme::ecosystem
