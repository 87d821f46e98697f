#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/models/ecosystem/simulation/agenda.h"
#include "core/models/ecosystem/simulation/field.h"
#include "core/models/ecosystem/simulation/guest_list.h"
#include "core/models/ecosystem/simulation/open_food.h"
#include "core/models/ecosystem/simulation/walk.h"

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
  struct alignas(64) Table {
    // The moments of the two earliest arrivals. Once it has closed, `second` is when it did.
    uint64_t first = Agenda::kNever;
    uint64_t second = Agenda::kNever;
    Point position;
    // Eaters included.
    GuestList guests;
  };

  // Two coming events: one known by its moment alone, and one whose food has been looked up.
  struct Outlook {
    uint64_t moment = Agenda::kNever;
    int32_t food = 0;
  };

  void Wake();
  // Puts all walkers into `pickers_`, with neighbours together.
  void LineUp();
  // Has the memory for coming events fetched, one link of the chain at each event.
  void LookAhead(int32_t last_food);
  void Close(int32_t food, uint64_t moment);
  void SeatFirstEater(int32_t food, uint64_t moment);
  // Ends the walks to `food` of those in `pickers_`, and has them pick again after `moment`.
  void TurnAway(int32_t count, int32_t food, uint64_t moment);
  // Sends those in `walkers` on their way, from the places in `queries_`.
  // At dawn it is quicker to schedule all food afterwards.
  template <bool kSchedules>
  void Pick(const int32_t* walkers);
  void ApplyMemories(const int32_t* walkers);
  // Writes the outcome into the field.
  void Sleep();

  int32_t FoodOf(uint64_t moment) const;
  void Invite(int32_t walker, int32_t food, uint64_t arrival);
  // The moment of the next event at `food`.
  uint64_t Due(int32_t food) const;
  void Reschedule(int32_t food, uint64_t moment);
  void ScriptLeg(int32_t walker, int32_t end_tick);
  void AddWork(int64_t work);

  const Rules* rules_ = nullptr;
  Field* field_ = nullptr;
  Watch* watch_ = nullptr;
  bool remembers_ = false;
  bool cancelled_ = false;
  int64_t work_since_pulse_ = 0;

  // By creature.
  std::vector<Walk> walks_;
  std::vector<int32_t> targets_;

  std::vector<Table> tables_;
  GuestPages guest_pages_;
  Agenda agenda_;
  OpenFood open_;
  Company company_;

  std::vector<int32_t> pickers_;
  std::vector<int32_t> cell_ends_;
  // Used in turn, so that what one asks for has a few events' time to arrive.
  std::array<Outlook, 4> outlooks_;
  size_t looks_ = 0;
  Queries queries_;
};

}  // namespace deme::ecosystem
