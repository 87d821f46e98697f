#include "core/models/ecosystem/simulation/calendar.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace deme::ecosystem {
namespace {

int64_t FirstDayOf(const Event& event) { return event.days.first; }

}  // namespace

int64_t Recurrence::CountUpTo(int64_t day) const {
  const int64_t end = std::min(day, last);
  return end < first ? 0 : (end - first) / every + 1;
}

int64_t Recurrence::NextAfter(int64_t day) const {
  const int64_t next = first + CountUpTo(day) * every;
  return next <= last ? next : kNever;
}

std::optional<int64_t> Recurrence::FirstSharedDay(const Recurrence& other, int64_t horizon) const {
  if (!repeats()) {
    return Has(first) && other.Has(first) && first <= horizon ? std::optional(first) : std::nullopt;
  }
  if (!other.repeats() || every < other.every) return other.FirstSharedDay(*this, horizon);
  if ((first - other.first) % std::gcd(every, other.every) != 0) return std::nullopt;
  // The longer interval meets the other within `other.every` steps.
  const int64_t end = std::min({last, other.last, horizon});
  for (int64_t day = NextAfter(other.first - 1); day <= end; day += every) {
    if (other.Has(day)) return day;
  }
  return std::nullopt;
}

void Changes::Add(const Changes& more) {
  newcomers.resize(std::max(newcomers.size(), more.newcomers.size()));
  for (size_t i = 0; i < more.newcomers.size(); ++i) newcomers[i] += more.newcomers[i];
  removals.resize(std::max(removals.size(), more.removals.size()));
  for (size_t i = 0; i < more.removals.size(); ++i) {
    removals[i].count += more.removals[i].count;
    removals[i].share = std::min(removals[i].share + more.removals[i].share, kWholeShare);
  }
  extra_food += more.extra_food;
}

uint64_t Changes::NewcomersInAll() const {
  return std::accumulate(newcomers.begin(), newcomers.end(), uint64_t{0});
}

void Calendar::Series::Add(Event event) {
  (event.days.repeats() ? repeated : single).push_back(std::move(event));
}

int64_t Calendar::Series::NextAfter(int64_t day) const {
  const auto later = std::ranges::upper_bound(single, day, {}, FirstDayOf);
  int64_t next = later == single.end() ? kNever : later->days.first;
  for (const Event& event : repeated) next = std::min(next, event.days.NextAfter(day));
  return next;
}

template <typename Visit>
void Calendar::Series::VisitDay(int64_t day, Visit visit) const {
  for (const Event& event : std::ranges::equal_range(single, day, {}, FirstDayOf)) visit(event);
  for (const Event& event : repeated) {
    if (event.days.Has(day)) visit(event);
  }
}

template <typename Amount>
uint64_t Calendar::Series::SumUpTo(int64_t last_day, Amount amount) const {
  uint64_t sum = 0;
  for (const std::vector<Event>* events : {&single, &repeated}) {
    for (const Event& event : *events) sum += event.days.CountUpTo(last_day) * amount(event);
  }
  return sum;
}

Calendar::Calendar(std::vector<Event> events) {
  std::ranges::stable_sort(events, {}, FirstDayOf);
  for (auto& [days, changes, food] : events) {
    if (!changes.newcomers.empty()) {
      arrivals_.Add({days, {.newcomers = std::move(changes.newcomers)}});
    }
    if (!changes.removals.empty()) {
      removals_.Add({days, {.removals = std::move(changes.removals)}});
      removes_ = true;
    }
    if (changes.extra_food > 0) extra_food_.Add({days, {.extra_food = changes.extra_food}});
    if (food) daily_food_.Add({days, {}, food});
  }
}

Changes Calendar::ChangesOn(int64_t day) const {
  Changes changes;
  for (const Series* series : {&arrivals_, &removals_, &extra_food_}) {
    series->VisitDay(day, [&](const Event& event) { changes.Add(event.changes); });
  }
  return changes;
}

uint32_t Calendar::DailyFoodOn(int64_t day, uint32_t first_food) const {
  uint32_t food = first_food;
  int64_t set_on = 0;
  const auto consider = [&](const Event& event) {
    const int64_t times = event.days.CountUpTo(day);
    const int64_t latest = event.days.first + (times - 1) * event.days.every;
    if (times == 0 || latest < set_on) return;
    set_on = latest;
    food = event.food.value_or(food);
  };
  const auto later = std::ranges::upper_bound(daily_food_.single, day, {}, FirstDayOf);
  if (later != daily_food_.single.begin()) consider(later[-1]);
  std::ranges::for_each(daily_food_.repeated, consider);
  return food;
}

uint64_t Calendar::FoodOn(int64_t day, uint32_t first_food) const {
  uint64_t food = DailyFoodOn(day, first_food);
  extra_food_.VisitDay(day, [&](const Event& event) { food += event.changes.extra_food; });
  return food;
}

uint64_t Calendar::MostFoodOfADay(uint32_t first_food) const {
  uint64_t most = first_food;
  for (const std::vector<Event>* events : {&daily_food_.single, &daily_food_.repeated}) {
    for (const Event& event : *events) most = std::max<uint64_t>(most, event.food.value_or(0));
  }
  for (const Event& event : extra_food_.repeated) most += event.changes.extra_food;
  int64_t day = 0;
  for (const Event& event : extra_food_.single) {
    if (std::exchange(day, event.days.first) == event.days.first) continue;
    most = std::max(most, FoodOn(day, first_food));
  }
  return most;
}

int64_t Calendar::NextArrivalAfter(int64_t day) const { return arrivals_.NextAfter(day); }

uint64_t Calendar::FoodUpTo(int64_t last_day, uint32_t first_food) const {
  std::set<int64_t> turns = {last_day + 1};
  for (const Event& event : daily_food_.single) turns.insert(event.days.first);
  for (const Event& event : daily_food_.repeated) {
    turns.insert({event.days.first, event.days.last + 1});
  }
  uint64_t food =
      extra_food_.SumUpTo(last_day, [](const Event& event) { return event.changes.extra_food; });
  for (int64_t begin = 1; begin <= last_day;) {
    const int64_t end = *turns.upper_bound(begin);
    food += SumCyclicFood(begin, end, first_food);
    begin = end;
  }
  return food;
}

uint64_t Calendar::NewcomersUpTo(int64_t last_day, size_t species) const {
  return arrivals_.SumUpTo(
      last_day, [species](const Event& event) { return event.changes.newcomers[species]; });
}

uint64_t Calendar::SumDailyFood(int64_t begin, int64_t end, uint32_t first_food) const {
  uint64_t sum = 0;
  for (int64_t day = begin; day < end;) {
    const int64_t next = std::min(daily_food_.NextAfter(day), end);
    sum += (next - day) * DailyFoodOn(day, first_food);
    day = next;
  }
  return sum;
}

uint64_t Calendar::SumCyclicFood(int64_t begin, int64_t end, uint32_t first_food) const {
  int64_t period = 1;
  for (const Event& event : daily_food_.repeated) {
    if (event.days.first > begin || event.days.last < begin) continue;
    period = std::lcm(period, event.days.every);
    if (2 * period > end - begin) return SumDailyFood(begin, end, first_food);
  }
  // The first cycle may start with food that was set before it.
  const int64_t second = begin + period;
  const int64_t cycles = (end - second) / period;
  return SumDailyFood(begin, second, first_food) +
         cycles * SumDailyFood(second, second + period, first_food) +
         SumDailyFood(second + cycles * period, end, first_food);
}

}  // namespace deme::ecosystem
