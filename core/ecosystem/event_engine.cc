#include "core/ecosystem/event_engine.h"

#include <utility>

namespace deme::ecosystem {
namespace {

// A moment is a tick and a turn within it, and moments sort in the order in which they pass. A turn
// is a creature's place in the list or, for the end of a meal, this flag with the food's number.
constexpr uint32_t kMealEnd = 1U << 31;

uint64_t Moment(int32_t tick, uint32_t turn) { return static_cast<uint64_t>(tick) << 32 | turn; }
int32_t TickOf(uint64_t moment) { return static_cast<int32_t>(moment >> 32); }
uint32_t TurnOf(uint64_t moment) { return static_cast<uint32_t>(moment); }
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

inline Point EventEngine::PositionAt(int32_t walker, int32_t tick) const {
  const Walk& walk = walkers_[walker].walk;
  return walk.PositionAfter(tick - walk.start_tick, tables_[walkers_[walker].food].position,
                            rules_->reach);
}

inline void EventEngine::QueuePick(int32_t walker, Point position, int32_t tick) {
  const int i = queries_.count++;
  queries_.x[i] = position.x;
  queries_.y[i] = position.y;
  queued_walkers_[i] = walker;
  queued_ticks_[i] = tick;
  if (queries_.count == Queries::kCapacity) Pick();
}

inline void EventEngine::Seat(uint64_t arrival, int32_t food, int32_t partner) {
  const int32_t eater = WalkerOf(arrival);
  field_->creatures[eater].position = PositionAt(eater, TickOf(arrival));
  field_->seats[eater] = {food, TickOf(arrival), partner};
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
    if (moment == Agenda::kNever) return DayEnd::kFinished;
    if (TickOf(moment) > kMaxDayTicks) return DayEnd::kTooManyTicks;
    const int32_t food = (TurnOf(moment) & kMealEnd) != 0
                             ? static_cast<int32_t>(TurnOf(moment) - kMealEnd)
                             : walkers_[WalkerOf(moment)].food;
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

  walkers_.resize(field_->creatures.size());
  for (int32_t i = 0; i < std::ssize(walkers_); ++i) {
    const Creature& creature = field_->creatures[i];
    walkers_[i].walk.stride = Stride(creature.speed, rules_->tick_rate);
    QueuePick(i, creature.position, 0);
  }
  Pick();
}

void EventEngine::Close(int32_t food, uint64_t moment) {
  const Table& table = tables_[food];
  const int32_t first = WalkerOf(table.first);
  const int32_t second = moment == table.second ? WalkerOf(moment) : kNone;
  Seat(table.first, food, second);
  if (second != kNone) Seat(moment, food, first);
  agenda_.Set(food, Agenda::kNever);
  open_.Close(food);
  if (remembers_) company_.Close(food);

  if (!field_->legs.empty()) {
    for (int32_t i = table.walkers; i != kNone; i = walkers_[i].next) {
      ScriptLeg(i, i == first ? TickOf(table.first) : NextTurn(i, moment));
    }
  }
  for (int32_t next = table.walkers; next != kNone;) {
    const int32_t i = std::exchange(next, walkers_[next].next);
    if (i == first || i == second) continue;
    const int32_t tick = NextTurn(i, moment);
    QueuePick(i, PositionAt(i, tick), tick);
  }
}

void EventEngine::SeatFirstEater(int32_t food, uint64_t moment) {
  Table& table = tables_[food];
  const int32_t eater = WalkerOf(moment);
  company_.Seat(food, field_->creatures[eater].species);

  // Some may pick this very food again, so the list is put right before any of them picks.
  int32_t leaving = kNone;
  table.second = Agenda::kNever;
  for (int32_t next = std::exchange(table.walkers, kNone); next != kNone;) {
    const int32_t i = std::exchange(next, walkers_[next].next);
    const bool leaves = i != eater && field_->Avoids(i, eater);
    walkers_[i].next = std::exchange(leaves ? leaving : table.walkers, i);
    if (leaves || i == eater) continue;
    const Walk& walk = walkers_[i].walk;
    const int32_t steps = walk.StepsToReach(Distance(walk.from, table.position), rules_->reach);
    table.Expect(Moment(walk.start_tick + steps, i));
  }
  agenda_.Set(food, Due(food));

  while (leaving != kNone) {
    const int32_t i = std::exchange(leaving, walkers_[leaving].next);
    const int32_t tick = NextTurn(i, moment);
    if (!field_->legs.empty()) ScriptLeg(i, tick);
    QueuePick(i, PositionAt(i, tick), tick);
  }
}

void EventEngine::ScriptLeg(int32_t walker, int32_t end_tick) {
  const Walk& walk = walkers_[walker].walk;
  if (end_tick == walk.start_tick) return;
  field_->legs[walker].push_back(
      {walk.start_tick, end_tick, walk.from, PositionAt(walker, end_tick), walkers_[walker].food});
}

void EventEngine::Pick() {
  if (work_since_pulse_ > kWorkPerPulse) {
    work_since_pulse_ = 0;
    cancelled_ = cancelled_ || !watch_->Pulse();
  }
  const int count = queries_.count;
  if (count == 0) return;
  if (open_.count() == 0 || cancelled_) {
    for (int i = 0; i < count; ++i) {
      field_->creatures[queued_walkers_[i]].position = {queries_.x[i], queries_.y[i]};
    }
    queries_.count = 0;
    return;
  }

  work_since_pulse_ += FindNearest(open_.grid(), queries_) + count * kWorkPerPick;
  if (remembers_) ApplyMemories();
  const float reach = rules_->reach;
  for (int i = 0; i < count; ++i) {
    const int32_t food = queries_.nearest[i];
    const int32_t tick = queued_ticks_[i];
    Table& table = tables_[food];
    Walker& walker = walkers_[queued_walkers_[i]];
    const float distance = walker.walk.Begin({queries_.x[i], queries_.y[i]}, table.position, tick);
    walker.food = food;
    walker.next = std::exchange(table.walkers, queued_walkers_[i]);
    table.Expect(Moment(tick + walker.walk.StepsToReach(distance, reach), queued_walkers_[i]));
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
