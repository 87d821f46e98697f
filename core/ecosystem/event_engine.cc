#include "core/ecosystem/event_engine.h"

#include <functional>
#include <utility>

namespace deme::ecosystem {
namespace {

// A moment is a tick and a turn within it, and moments sort in the order in which they pass. A turn
// is a creature's place in the list or, for the end of a meal, this flag with the food's number.
constexpr uint32_t kMealEnd = 1U << 31;

uint64_t Moment(int32_t tick, uint32_t turn) { return static_cast<uint64_t>(tick) << 32 | turn; }
int32_t TickOf(uint64_t moment) { return static_cast<int32_t>(moment >> 32); }
uint32_t TurnOf(uint64_t moment) { return static_cast<uint32_t>(moment); }
// Negative for the end of a meal, and `kNone` for `kNever`.
int32_t WalkerOf(uint64_t arrival) { return static_cast<int32_t>(TurnOf(arrival)); }

// The tick of a creature's first turn that is not before `moment`.
int32_t NextTurn(int32_t creature, uint64_t moment) {
  return TickOf(moment) + (static_cast<uint32_t>(creature) < TurnOf(moment) ? 1 : 0);
}

// Work is counted in distances computed.
constexpr int64_t kWorkPerPick = 32;
constexpr int64_t kWorkPerEvent = 256;
constexpr int64_t kWorkPerPulse = 1 << 18;

}  // namespace

inline uint64_t EventEngine::Due(int32_t food) const {
  const Table& table = tables_[food];
  if (remembers_ && !company_.IsSeated(food)) return table.first;
  return std::min(table.second, Moment(TickOf(table.first) + rules_->meal_ticks, kMealEnd | food));
}

inline void EventEngine::Expect(uint64_t arrival, Table& table) {
  const int32_t latecomer = WalkerOf(std::max(table.second, arrival));
  table.second = std::min(table.second, std::max(table.first, arrival));
  table.first = std::min(table.first, arrival);
  // Whether there is one is unpredictable. If not, the list is empty, so the last walker, a dummy,
  // takes the write.
  const size_t place = std::min<size_t>(static_cast<uint32_t>(latecomer), targets_.size());
  walkers_[place].next = std::exchange(table.latecomers, latecomer);
}

inline void EventEngine::QueuePick(int32_t walker, Point position, int32_t tick) {
  const int i = queries_.count++;
  queries_.x[i] = position.x;
  queries_.y[i] = position.y;
  queued_walkers_[i] = walker;
  queued_ticks_[i] = tick;
  if (queries_.count == Queries::kCapacity) Pick();
}

inline void EventEngine::TurnAway(int32_t list, int32_t food, uint64_t moment) {
  while (list != kNone) {
    const int32_t i = std::exchange(list, walkers_[list].next);
    const int32_t tick = NextTurn(i, moment);
    if (!field_->legs.empty()) ScriptLeg(i, tick);
    QueuePick(i, walkers_[i].walk.PositionAt(tick, tables_[food].position, rules_->reach), tick);
  }
}

DayEnd EventEngine::Forage(const Rules& rules, Field& field, Watch& watch) {
  if (field.food.empty()) return DayEnd::kFinished;
  rules_ = &rules;
  field_ = &field;
  watch_ = &watch;
  remembers_ = !field.avoided.empty();
  cancelled_ = false;

  Wake();
  while (!cancelled_) {
    const uint64_t moment = agenda_.Earliest();
    if (moment == Agenda::kNever) {
      Sleep();
      return DayEnd::kFinished;
    }
    if (TickOf(moment) > kMaxDayTicks) return DayEnd::kTooManyTicks;
    const int32_t food = (TurnOf(moment) & kMealEnd) != 0
                             ? static_cast<int32_t>(TurnOf(moment) - kMealEnd)
                             : targets_[WalkerOf(moment)];
    if (remembers_ && !company_.IsSeated(food)) {
      SeatFirstEater(food, moment);
    } else {
      Close(food, moment);
    }
    work_since_pulse_ += kWorkPerEvent;
    Pick();
  }
  return DayEnd::kCancelled;
}

void EventEngine::Wake() {
  const std::vector<Point>& food = field_->food;
  tables_.resize(food.size());
  for (size_t i = 0; i < food.size(); ++i) tables_[i] = {.position = food[i]};
  agenda_.Reset(food.size());
  open_.Reset(food);
  if (remembers_) company_.Reset(food.size());

  targets_.resize(field_->creatures.size());
  walkers_.resize(targets_.size() + 1);
  for (int32_t i = 0; i < std::ssize(targets_); ++i) {
    const Creature& creature = field_->creatures[i];
    walkers_[i].walk.stride = Stride(creature.speed, rules_->tick_rate);
    QueuePick(i, creature.position, 0);
  }
  Pick();
}

void EventEngine::Close(int32_t food, uint64_t moment) {
  Table& table = tables_[food];
  agenda_.Set(food, Agenda::kNever);
  open_.Close(food);
  if (remembers_) company_.Close(food);

  int32_t list = table.latecomers;
  const uint64_t second = std::exchange(table.second, moment);
  if (second != moment && second != Agenda::kNever) {
    walkers_[WalkerOf(second)].next = std::exchange(list, WalkerOf(second));
  }
  if (open_.count() > 0) TurnAway(list, food, moment);
}

void EventEngine::SeatFirstEater(int32_t food, uint64_t moment) {
  Table& table = tables_[food];
  const int32_t eater = WalkerOf(moment);
  company_.Seat(food, field_->creatures[eater].species);

  // Some may pick this very food again, so its table is put right before any of them picks.
  int32_t list = WalkerOf(std::exchange(table.second, Agenda::kNever));
  if (list != kNone) walkers_[list].next = std::exchange(table.latecomers, kNone);
  int32_t leaving = kNone;
  while (list != kNone) {
    const int32_t i = std::exchange(list, walkers_[list].next);
    if (field_->Avoids(i, eater)) {
      walkers_[i].next = std::exchange(leaving, i);
    } else {
      const Walk& walk = walkers_[i].walk;
      Expect(Moment(walk.ArrivalTick(Distance(walk.from, table.position), rules_->reach), i),
             table);
    }
  }
  agenda_.Set(food, Due(food));
  TurnAway(leaving, food, moment);
}

// Everyone's last target has closed: it ate there, or that was the last food.
void EventEngine::Sleep() {
  const float reach = rules_->reach;
  for (int32_t i = 0; i < std::ssize(targets_); ++i) {
    const Table& table = tables_[targets_[i]];
    const int32_t first = WalkerOf(table.first);
    const int32_t second = std::max(WalkerOf(table.second), kNone);
    const int32_t tick = NextTurn(i, i == first ? table.first : table.second);
    field_->creatures[i].position = walkers_[i].walk.PositionAt(tick, table.position, reach);
    // If it is one of the two, this leaves the other.
    const int32_t partner = first ^ second ^ i;
    if (std::min(first ^ i, second ^ i, std::less<uint32_t>()) == 0) {
      field_->seats[i] = {targets_[i], tick, partner};
    }
    if (!field_->legs.empty()) ScriptLeg(i, tick);
  }
}

void EventEngine::ScriptLeg(int32_t walker, int32_t end_tick) {
  const Walk& walk = walkers_[walker].walk;
  if (end_tick == walk.start_tick) return;
  const int32_t food = targets_[walker];
  const Point end = walk.PositionAt(end_tick, tables_[food].position, rules_->reach);
  field_->legs[walker].push_back({walk.start_tick, end_tick, walk.from, end, food});
}

void EventEngine::Pick() {
  if (work_since_pulse_ > kWorkPerPulse) {
    work_since_pulse_ = 0;
    cancelled_ = cancelled_ || !watch_->Pulse();
  }
  if (cancelled_) queries_.count = 0;
  const int count = queries_.count;
  if (count == 0) return;

  work_since_pulse_ += FindNearest(open_.grid(), queries_) + count * kWorkPerPick;
  if (remembers_) ApplyMemories();
  if (!open_.grid().is_list()) {
    for (int i = 0; i < count; ++i) {
      __builtin_prefetch(&tables_[queries_.nearest[i]]);
      agenda_.Prefetch(queries_.nearest[i]);
    }
  }
  const float reach = rules_->reach;
  for (int i = 0; i < count; ++i) {
    const int32_t walker = queued_walkers_[i];
    const int32_t food = queries_.nearest[i];
    Table& table = tables_[food];
    Walk& walk = walkers_[walker].walk;
    const float distance =
        walk.Begin({queries_.x[i], queries_.y[i]}, table.position, queued_ticks_[i]);
    targets_[walker] = food;
    Expect(Moment(walk.ArrivalTick(distance, reach), walker), table);
    agenda_.BringForward(food, Due(food));
  }
  queries_.count = 0;
}

void EventEngine::ApplyMemories() {
  for (int i = 0; i < queries_.count; ++i) {
    const int32_t walker = queued_walkers_[i];
    const int32_t nearest = queries_.nearest[i];
    if (!company_.IsSeated(nearest) || !field_->Avoids(walker, WalkerOf(tables_[nearest].first))) {
      continue;
    }
    const int32_t other = company_.NearestWithout(
        field_->avoided[walker], open_.grid(), {queries_.x[i], queries_.y[i]}, work_since_pulse_);
    if (other != kNone) queries_.nearest[i] = other;
  }
}

}  // namespace deme::ecosystem
