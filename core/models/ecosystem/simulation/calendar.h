#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace deme::ecosystem {

// Later than any day.
inline constexpr int64_t kNever = std::numeric_limits<int64_t>::max() / 2;

// The days `first`, `first + every` and so on, up to `last`.
struct Recurrence {
  int64_t first = 0;
  int64_t last = first;
  int64_t every = 1;

  bool repeats() const { return first + every <= last; }
  bool Has(int64_t day) const { return day >= first && day <= last && (day - first) % every == 0; }
  int64_t CountUpTo(int64_t day) const;
  // `kNever` if there is none.
  int64_t NextAfter(int64_t day) const;
  // The first day, up to `horizon`, that `other` has too.
  std::optional<int64_t> FirstSharedDay(const Recurrence& other, int64_t horizon) const;
};

// Shares are in fixed point, so that those of one day add up alike in any order.
inline constexpr uint64_t kWholeShare = uint64_t{1} << 32;

// How many of one species go: a number, and a share of those that there are.
struct Removal {
  uint64_t count = 0;
  uint64_t share = 0;
};

// What happens on one morning and no other. Vectors are by species, or empty if all would be 0.
struct Changes {
  std::vector<uint64_t> newcomers;
  std::vector<Removal> removals;
  uint64_t extra_food = 0;

  void Add(const Changes& more);
  uint64_t NewcomersInAll() const;
};

struct Event {
  Recurrence days;
  Changes changes;
  // The daily food from each of those days on.
  std::optional<uint32_t> food;
};

// Says what a run's events do on any day, without listing the days of those that repeat.
class Calendar {
 public:
  Calendar() = default;
  // Events that set the food of the same day must agree.
  explicit Calendar(std::vector<Event> events);

  // Whether any event removes creatures.
  bool removes() const { return removes_; }

  Changes ChangesOn(int64_t day) const;
  // Without extra food. `first_food` holds until an event sets another.
  uint32_t DailyFoodOn(int64_t day, uint32_t first_food) const;
  uint64_t FoodOn(int64_t day, uint32_t first_food) const;
  // An upper bound on `FoodOn`.
  uint64_t MostFoodOfADay(uint32_t first_food) const;
  // The next day with newcomers, or `kNever`.
  int64_t NextArrivalAfter(int64_t day) const;

  // From day 1 to `last_day`.
  uint64_t FoodUpTo(int64_t last_day, uint32_t first_food) const;
  uint64_t NewcomersUpTo(int64_t last_day, size_t species) const;

 private:
  // Events of one kind.
  struct Series {
    // In order of day.
    std::vector<Event> single;
    std::vector<Event> repeated;

    void Add(Event event);
    int64_t NextAfter(int64_t day) const;
    template <typename Visit>
    void VisitDay(int64_t day, Visit visit) const;
    template <typename Amount>
    uint64_t SumUpTo(int64_t last_day, Amount amount) const;
  };

  // Of the days from `begin` to before `end`. The first goes from change to change. The second
  // multiplies whole cycles, and requires that no event starts or ends after `begin`.
  uint64_t SumDailyFood(int64_t begin, int64_t end, uint32_t first_food) const;
  uint64_t SumCyclicFood(int64_t begin, int64_t end, uint32_t first_food) const;

  Series arrivals_;
  Series removals_;
  Series extra_food_;
  Series daily_food_;
  bool removes_ = false;
};

}  // namespace deme::ecosystem
