#include "core/models/ecosystem/simulation/event_engine.h"

#include <functional>
#include <numeric>
#include <span>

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
constexpr int64_t kWorkPerItem = 8;
constexpr int64_t kWorkPerPick = 32;
constexpr int64_t kWorkPerEvent = 256;
constexpr int64_t kWorkPerPulse = 1 << 18;

// About a megabyte with its eaters.
constexpr size_t kFoodThatFitsInCache = 8192;
constexpr int32_t kSleepersAhead = 24;

}  // namespace

inline uint64_t EventEngine::Due(int32_t food) const {
  const Table& table = tables_[food];
  if (remembers_ && !company_.IsSeated(food)) return table.first;
  return std::min(table.second, Moment(TickOf(table.first) + rules_->meal_ticks, kMealEnd | food));
}

inline int32_t EventEngine::FoodOf(uint64_t moment) const {
  const uint32_t turn = TurnOf(moment);
  return turn >= kMealEnd ? static_cast<int32_t>(turn - kMealEnd) : targets_[turn];
}

inline void EventEngine::Invite(int32_t walker, int32_t food, uint64_t arrival) {
  Table& table = tables_[food];
  targets_[walker] = food;
  guest_pages_.Add(walker, table.guests);
  const uint64_t first = std::min(table.first, arrival);
  // Written with `max`, this compiles to an unpredictable branch.
  const uint64_t later = table.first ^ arrival ^ first;
  table.second = std::min(table.second, later);
  table.first = first;
}

inline void EventEngine::Reschedule(int32_t food, uint64_t moment) {
  agenda_.Set(food, moment);
  if (tables_.size() > kFoodThatFitsInCache) LookAhead(food);
}

inline void EventEngine::AddWork(int64_t work) {
  work_since_pulse_ += work;
  if (work_since_pulse_ < kWorkPerPulse) return;
  work_since_pulse_ = 0;
  cancelled_ = cancelled_ || !watch_->Pulse();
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
    const int32_t food = FoodOf(moment);
    if (remembers_ && !company_.IsSeated(food)) {
      SeatFirstEater(food, moment);
    } else {
      Close(food, moment);
    }
    AddWork(kWorkPerEvent);
  }
  return DayEnd::kCancelled;
}

void EventEngine::Wake() {
  const std::vector<Point>& food = field_->food;
  tables_.resize(food.size());
  for (size_t i = 0; i < food.size(); ++i) tables_[i] = {.position = food[i]};
  guest_pages_.Reset();
  AddWork(std::ssize(food) * kWorkPerItem);
  open_.Reset(food);
  AddWork(std::ssize(food) * kWorkPerItem);
  if (remembers_) company_.Reset(food.size());

  const auto count = static_cast<int32_t>(field_->creatures.size());
  walks_.resize(count);
  targets_.resize(count);
  outlooks_ = {};
  AddWork(count * kWorkPerItem);
  LineUp();
  for (int32_t first = 0; first < count && !cancelled_; first += kBatchSize) {
    const int32_t* walkers = &pickers_[first];
    const int32_t batch = queries_.count = std::min(count - first, kBatchSize);
    for (int32_t i = 0; i < batch; ++i) {
      const int32_t later = pickers_[std::min(first + i + kBatchSize, count - 1)];
      __builtin_prefetch(&field_->creatures[later]);
      __builtin_prefetch(&walks_[later]);
      const Creature& creature = field_->creatures[walkers[i]];
      queries_.x[i] = creature.position.x;
      queries_.y[i] = creature.position.y;
      walks_[walkers[i]] = {.from = creature.position,
                            .stride = Stride(creature.speed, rules_->tick_rate)};
    }
    Pick<false>(walkers);
  }
  agenda_.SetAll(food.size(), [this](size_t item) {
    return tables_[item].guests.count == 0 ? Agenda::kNever : Due(static_cast<int32_t>(item));
  });
}

void EventEngine::LineUp() {
  const FoodGrid& grid = open_.grid();
  const std::vector<Creature>& creatures = field_->creatures;
  pickers_.resize(creatures.size());
  if (grid.is_list()) {
    std::iota(pickers_.begin(), pickers_.end(), 0);
    return;
  }
  cell_ends_.assign(grid.cell_starts.size(), 0);
  for (const Creature& creature : creatures) ++cell_ends_[grid.CellAt(creature.position)];
  std::partial_sum(cell_ends_.begin(), cell_ends_.end(), cell_ends_.begin());
  for (int32_t i = 0; i < std::ssize(creatures); ++i) {
    pickers_[--cell_ends_[grid.CellAt(creatures[i].position)]] = i;
  }
}

void EventEngine::LookAhead(int32_t last_food) {
  Outlook& outlook = outlooks_[looks_++ % outlooks_.size()];
  const Table& table = tables_[outlook.food];
  if (table.guests.count > 1) {
    for (const int32_t guest : table.guests.latest) __builtin_prefetch(&walks_[guest]);
    open_.grid().PrefetchAround(table.position);
  }
  if (outlook.moment != Agenda::kNever) {
    outlook.food = FoodOf(outlook.moment);
    __builtin_prefetch(&tables_[outlook.food]);
    agenda_.PrefetchForSet(outlook.food);
    open_.Prefetch(outlook.food);
  }
  outlook.moment = agenda_.EarliestNear(last_food);
  if (WalkerOf(outlook.moment) >= 0) __builtin_prefetch(&targets_[WalkerOf(outlook.moment)]);
}

void EventEngine::Close(int32_t food, uint64_t moment) {
  Table& table = tables_[food];
  table.second = moment;
  Reschedule(food, Agenda::kNever);
  open_.Close(food);
  if (remembers_) company_.Close(food);

  const int32_t first = WalkerOf(table.first);
  const int32_t second = WalkerOf(moment);
  if (table.guests.count == (second < 0 ? 1U : 2U) || open_.count() == 0) return;
  int32_t late = 0;
  guest_pages_.Drain(table.guests, [&](int32_t i) {
    pickers_[late] = i;
    late += static_cast<int>(i != first) & static_cast<int>(i != second);
  });
  TurnAway(late, food, moment);
}

void EventEngine::SeatFirstEater(int32_t food, uint64_t moment) {
  Table& table = tables_[food];
  const int32_t eater = WalkerOf(moment);
  company_.Seat(food, field_->creatures[eater].species);

  size_t guests = 0;
  guest_pages_.Drain(table.guests, [&](int32_t i) { pickers_[guests++] = i; });
  table.first = table.second = Agenda::kNever;
  int32_t leaving = 0;
  for (const int32_t i : std::span(pickers_).first(guests)) {
    if (i != eater && field_->Avoids(i, eater)) {
      pickers_[leaving++] = i;
    } else {
      Invite(i, food, Moment(walks_[i].arrival_tick, i));
    }
  }
  Reschedule(food, Due(food));
  TurnAway(leaving, food, moment);
}

void EventEngine::TurnAway(int32_t count, int32_t food, uint64_t moment) {
  if (!field_->legs.empty()) {
    for (int32_t i = 0; i < count; ++i) ScriptLeg(pickers_[i], NextTurn(pickers_[i], moment));
  }
  const Point target = tables_[food].position;
  const float reach = rules_->reach;
  for (int32_t first = 0; first < count && !cancelled_; first += kBatchSize) {
    const int32_t* walkers = &pickers_[first];
    const int32_t batch = queries_.count = std::min(count - first, kBatchSize);
    for (int32_t i = 0; i < batch; ++i) {
      Walk& walk = walks_[walkers[i]];
      const int32_t tick = NextTurn(walkers[i], moment);
      const Point position = walk.PositionAt(tick, target, reach);
      queries_.x[i] = position.x;
      queries_.y[i] = position.y;
      walk.from = position;
      walk.start_tick = tick;
    }
    Pick<true>(walkers);
  }
}

template <bool kSchedules>
void EventEngine::Pick(const int32_t* walkers) {
  const int count = queries_.count;
  AddWork(FindNearest(open_.grid(), queries_) + count * kWorkPerPick);
  if (remembers_) ApplyMemories(walkers);
  if (!open_.grid().is_list()) {
    for (int i = 0; i < count; ++i) {
      __builtin_prefetch(&tables_[queries_.nearest[i]]);
      if (kSchedules) agenda_.Prefetch(queries_.nearest[i]);
    }
  }
  const float reach = rules_->reach;
  for (int i = 0; i < count; ++i) {
    const int32_t walker = walkers[i];
    const int32_t food = queries_.nearest[i];
    Walk& walk = walks_[walker];
    walk.Plan(std::sqrt(queries_.squared_distance[i]), reach);
    Invite(walker, food, Moment(walk.arrival_tick, walker));
    if (kSchedules) agenda_.BringForward(food, Due(food));
  }
}

void EventEngine::ApplyMemories(const int32_t* walkers) {
  for (int i = 0; i < queries_.count; ++i) {
    const int32_t nearest = queries_.nearest[i];
    if (!company_.IsSeated(nearest) ||
        !field_->Avoids(walkers[i], WalkerOf(tables_[nearest].first))) {
      continue;
    }
    const Point at = {queries_.x[i], queries_.y[i]};
    int64_t work = 0;
    const int32_t other =
        company_.NearestWithout(field_->avoided[walkers[i]], open_.grid(), at, work);
    AddWork(work);
    if (other == kNone) continue;
    queries_.nearest[i] = other;
    queries_.squared_distance[i] = SquaredDistance(at, tables_[other].position);
  }
}

// Everyone's last target has closed: it ate there, or that was the last food.
void EventEngine::Sleep() {
  const float reach = rules_->reach;
  for (int32_t i = 0; i < std::ssize(targets_); ++i) {
    if (i + kSleepersAhead < std::ssize(targets_)) {
      __builtin_prefetch(&tables_[targets_[i + kSleepersAhead]]);
    }
    const int32_t food = targets_[i];
    const Table& table = tables_[food];
    const int32_t first = WalkerOf(table.first);
    const int32_t second = std::max(WalkerOf(table.second), kNone);
    const int32_t tick = NextTurn(i, i == first ? table.first : table.second);
    field_->creatures[i].position = walks_[i].PositionAt(tick, table.position, reach);
    // Most are eaters, but which of the two is unpredictable. So this is one test for both, and
    // cancelling `i` leaves the other.
    if (std::min(first ^ i, second ^ i, std::less<uint32_t>()) == 0) {
      field_->seats[i] = {food, tick, first ^ second ^ i};
    }
    if (!field_->legs.empty()) ScriptLeg(i, tick);
  }
}

void EventEngine::ScriptLeg(int32_t walker, int32_t end_tick) {
  const Walk& walk = walks_[walker];
  if (end_tick == walk.start_tick) return;
  const int32_t food = targets_[walker];
  const Point end = walk.PositionAt(end_tick, tables_[food].position, rules_->reach);
  field_->legs[walker].push_back({walk.start_tick, end_tick, walk.from, end, food});
}

}  // namespace deme::ecosystem
