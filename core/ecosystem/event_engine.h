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
  struct alignas(32) Table {
    // The moments of the two earliest arrivals. Once it has closed, `second` is when it did.
    uint64_t first = Agenda::kNever;
    uint64_t second = Agenda::kNever;
    Point position;
    // The head of a list of the others who are bound for it.
    int32_t latecomers = kNone;
  };

  struct alignas(32) Walker {
    Walk walk;
    // The next latecomer at the same food.
    int32_t next = kNone;
  };

  void Wake();
  void Close(int32_t food, uint64_t moment);
  void SeatFirstEater(int32_t food, uint64_t moment);
  // Writes the outcome into the field.
  void Sleep();

  void Expect(uint64_t arrival, Table& table);
  // The moment of the next event at `food`.
  uint64_t Due(int32_t food) const;
  // Ends the walks of a list of walkers at `moment`, and has them pick again.
  void TurnAway(int32_t list, int32_t food, uint64_t moment);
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
  // By walker, and apart from them so that it stays in the cache.
  std::vector<int32_t> targets_;
  std::vector<Table> tables_;
  Agenda agenda_;
  OpenFood open_;
  Company company_;

  Queries queries_;
  std::array<int32_t, Queries::kCapacity> queued_walkers_{};
  std::array<int32_t, Queries::kCapacity> queued_ticks_{};
};

}  // namespace deme::ecosystem
