#include "core/models/ecosystem/runs/events.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/models/ecosystem/runs/fault.h"

namespace deme {
namespace {

using ecosystem::Calendar;
using ecosystem::Fault;
using ecosystem::Recurrence;

// The schema's greatest.
constexpr int64_t kLastPossibleDay = 10'000'000;
// Each day looks at every one of them.
constexpr int kMaxRepeatedEvents = 1000;

std::string EventKey(int index, const std::string& key) {
  return absl::StrCat("events.", index, ".", key);
}

std::optional<size_t> SpeciesNamed(const v1::Ecosystem& settings, const std::string& name) {
  const auto& table = settings.species();
  const auto found = std::ranges::find(table, name, &v1::Ecosystem::Species::name);
  if (found == table.end()) return std::nullopt;
  return found - table.begin();
}

Recurrence DaysOf(const v1::Ecosystem::Event& event) {
  if (event.every() == 0) return {event.day()};
  return {event.day(), event.has_until() ? event.until() : ecosystem::kNever, event.every()};
}

// Calls `add` with the element and the amount of each positive entry.
template <typename Entries, typename Element, typename Add>
void Gather(const v1::Ecosystem& settings, const Entries& entries, std::vector<Element>& by_species,
            Add add) {
  for (const auto& entry : entries) {
    const std::optional<size_t> species = SpeciesNamed(settings, entry.name());
    if (!species || !(entry.value() > 0)) continue;
    by_species.resize(settings.species_size());
    add(by_species[*species], entry.value());
  }
}

ecosystem::Changes ChangesOf(const v1::Ecosystem& settings, const v1::Ecosystem::Event& event) {
  ecosystem::Changes changes = {.extra_food = event.add_food()};
  Gather(settings, event.add(), changes.newcomers,
         [](uint64_t& sum, uint32_t count) { sum += count; });
  Gather(settings, event.remove(), changes.removals,
         [](ecosystem::Removal& sum, uint32_t count) { sum.count += count; });
  Gather(settings, event.remove_share(), changes.removals,
         [](ecosystem::Removal& sum, double share) {
           sum.share += std::llround(share * ecosystem::kWholeShare);
         });
  return changes;
}

template <typename Entries>
absl::Status CheckSpecies(const v1::Ecosystem& settings, int index, const std::string& key,
                          const Entries& entries) {
  for (const auto& entry : entries) {
    if (SpeciesNamed(settings, entry.name())) continue;
    return Fault(EventKey(index, key + "." + entry.name()), ecosystem::kNoSuchSpecies);
  }
  return absl::OkStatus();
}

absl::Status CheckEvent(const v1::Ecosystem& settings, int index) {
  const v1::Ecosystem::Event& event = settings.events(index);
  if (event.day() == 0) return Fault(absl::StrCat("events.", index), "needs a `day`, from 1 on");
  if (event.has_until() && event.every() == 0) {
    return Fault(EventKey(index, "until"),
                 "only a repeated event has an end; add `every`, which is 1 for each day");
  }
  if (event.has_until() && event.until() < event.day()) {
    return Fault(EventKey(index, "until"), event.until(), " is before the event's first day, ",
                 event.day());
  }
  DEME_RETURN_IF_ERROR(CheckSpecies(settings, index, "add", event.add()));
  DEME_RETURN_IF_ERROR(CheckSpecies(settings, index, "remove", event.remove()));
  return CheckSpecies(settings, index, "remove_share", event.remove_share());
}

// Otherwise the order of events in the file would matter.
absl::Status CheckFoodAgrees(const v1::Ecosystem& settings) {
  const auto clash = [&](int index, int64_t day, uint32_t food) {
    return Fault(EventKey(index, "food"), "another event sets the food of day ", day, " to ", food,
                 "; keep one of them");
  };
  std::map<uint32_t, uint32_t> food_by_first_day;
  for (int i = 0; i < settings.events_size(); ++i) {
    const v1::Ecosystem::Event& event = settings.events(i);
    if (!event.has_food()) continue;
    const uint32_t food = food_by_first_day.emplace(event.day(), event.food()).first->second;
    if (food != event.food()) return clash(i, event.day(), food);
    const Recurrence days = DaysOf(event);
    if (!days.repeats()) continue;
    for (const v1::Ecosystem::Event& other : settings.events()) {
      if (!other.has_food() || other.food() == event.food()) continue;
      if (const std::optional<int64_t> day = days.FirstSharedDay(DaysOf(other), kLastPossibleDay)) {
        return clash(i, *day, other.food());
      }
    }
  }
  return absl::OkStatus();
}

// A crowd that repeated events bring together only on a later day fails the run on that day.
absl::Status CheckFirstDays(const v1::Ecosystem& settings, const Calendar& calendar) {
  std::map<uint32_t, int> last_event_by_day;
  for (int i = 0; i < settings.events_size(); ++i) last_event_by_day[settings.events(i).day()] = i;
  for (const auto& [day, index] : last_event_by_day) {
    const uint64_t newcomers = calendar.ChangesOn(day).NewcomersInAll();
    if (newcomers > ecosystem::kMaxCreatures) {
      return ecosystem::TooMany(EventKey(index, "add"), newcomers);
    }
    if (const uint64_t food = calendar.FoodOn(day, settings.food()); food > ecosystem::kMaxFood) {
      return Fault(EventKey(index, "add_food"), "day ", day, " has ", food,
                   " food items; the limit is ", ecosystem::kMaxFood);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckRepeats(const v1::Ecosystem& settings) {
  uint64_t food = settings.food();
  for (const auto& event : settings.events()) food = std::max<uint64_t>(food, event.food());
  int repeated = 0;
  for (int i = 0; i < settings.events_size(); ++i) {
    if (!DaysOf(settings.events(i)).repeats()) continue;
    if (++repeated > kMaxRepeatedEvents) {
      return Fault(EventKey(i, "every"), "at most ", kMaxRepeatedEvents, " events may repeat");
    }
    food += settings.events(i).add_food();
    if (food > ecosystem::kMaxFood) {
      return Fault(EventKey(i, "add_food"), "a day on which the repeated events met would have ",
                   food, " food items; the limit is ", ecosystem::kMaxFood);
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool RepeatsOrRemoves(const v1::Ecosystem& settings) {
  return std::ranges::any_of(settings.events(), [](const v1::Ecosystem::Event& event) {
    return event.has_every() || !event.remove().empty() || !event.remove_share().empty();
  });
}

Calendar CalendarOf(const v1::Ecosystem& settings) {
  std::vector<ecosystem::Event> events;
  for (const v1::Ecosystem::Event& event : settings.events()) {
    events.push_back({DaysOf(event), ChangesOf(settings, event),
                      event.has_food() ? std::optional(event.food()) : std::nullopt});
  }
  return Calendar(std::move(events));
}

absl::StatusOr<Calendar> CheckedCalendarOf(const v1::Ecosystem& settings) {
  for (int i = 0; i < settings.events_size(); ++i) DEME_RETURN_IF_ERROR(CheckEvent(settings, i));
  DEME_RETURN_IF_ERROR(CheckRepeats(settings));
  DEME_RETURN_IF_ERROR(CheckFoodAgrees(settings));
  Calendar calendar = CalendarOf(settings);
  DEME_RETURN_IF_ERROR(CheckFirstDays(settings, calendar));
  return calendar;
}

}  // namespace deme
