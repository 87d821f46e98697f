#include "core/ecosystem/tick_engine.h"

#include <deque>
#include <limits>

#include "core/ecosystem/walk.h"

namespace deme::ecosystem {
namespace {

class Daytime {
 public:
  Daytime(const Rules& rules, Field& field)
      : rules_(rules),
        field_(field),
        foragers_(field.creatures.size()),
        tables_(field.food.size()),
        awake_(field.creatures.size()),
        open_(field.food.size()) {
    for (size_t i = 0; i < foragers_.size(); ++i) {
      foragers_[i].walk.stride = Stride(field.creatures[i].speed, rules.tick_rate);
    }
  }

  DayEnd Run(Watch& watch) {
    const auto count = static_cast<int32_t>(foragers_.size());
    for (tick_ = 0; awake_ > 0 && open_ > 0; ++tick_) {
      if (tick_ > kMaxDayTicks) return DayEnd::kTooManyTicks;
      if (!watch.Pulse()) return DayEnd::kCancelled;
      for (int32_t i = 0; i < count; ++i) {
        if (!foragers_[i].seated) TakeTurn(i);
      }
      EndMeals();
    }
    for (int32_t i = 0; i < count; ++i) DropTarget(i);
    return DayEnd::kFinished;
  }

 private:
  struct Forager {
    Walk walk;
    int32_t target = kNone;
    // The tick after that of its last step.
    int32_t end_tick = 0;
    float distance = 0;
    bool seated = false;
  };

  struct Table {
    int32_t first_eater = kNone;
    bool open = true;
  };

  void TakeTurn(int32_t i) {
    Forager& forager = foragers_[i];
    Point& position = field_.creatures[i].position;
    if (forager.target != kNone && !tables_[forager.target].open) DropTarget(i);
    if (forager.target == kNone) {
      if (open_ == 0) return;
      forager.target = Nearest(i, /*choosy=*/!field_.avoided.empty());
      if (forager.target == kNone) forager.target = Nearest(i, /*choosy=*/false);
      forager.distance = forager.walk.Begin(position, field_.food[forager.target], tick_);
    } else if (forager.walk.InReachAt(tick_, forager.distance, rules_.reach)) {
      Sit(i);
      return;
    }
    forager.end_tick = tick_ + 1;
    position = forager.walk.PositionAt(forager.end_tick, field_.food[forager.target], rules_.reach);
  }

  int32_t Nearest(int32_t i, bool choosy) const {
    const Point position = field_.creatures[i].position;
    int32_t nearest = kNone;
    float least = std::numeric_limits<float>::infinity();
    for (size_t food = 0; food < tables_.size(); ++food) {
      const Table& table = tables_[food];
      if (!table.open) continue;
      if (choosy && table.first_eater != kNone && field_.Avoids(i, table.first_eater)) continue;
      const float squared = SquaredDistance(position, field_.food[food]);
      if (squared < least) {
        least = squared;
        nearest = static_cast<int32_t>(food);
      }
    }
    return nearest;
  }

  void Sit(int32_t i) {
    const int32_t food = foragers_[i].target;
    Table& table = tables_[food];
    DropTarget(i);
    foragers_[i].seated = true;
    --awake_;
    field_.seats[i] = {food, tick_, table.first_eater};
    if (table.first_eater != kNone) {
      field_.seats[table.first_eater].partner = i;
      Close(table);
      return;
    }
    table.first_eater = i;
    meals_.push_back(food);
    for (int32_t other = 0; other < std::ssize(field_.avoided); ++other) {
      if (foragers_[other].target == food && field_.Avoids(other, i)) DropTarget(other);
    }
  }

  void EndMeals() {
    while (!meals_.empty()) {
      Table& table = tables_[meals_.front()];
      if (field_.seats[table.first_eater].tick + rules_.meal_ticks > tick_) return;
      if (table.open) Close(table);
      meals_.pop_front();
    }
  }

  void Close(Table& table) {
    table.open = false;
    --open_;
  }

  void DropTarget(int32_t i) {
    Forager& forager = foragers_[i];
    if (forager.target != kNone && !field_.legs.empty()) {
      const Walk& walk = forager.walk;
      field_.legs[i].push_back({walk.start_tick, forager.end_tick, walk.from,
                                field_.creatures[i].position, forager.target});
    }
    forager.target = kNone;
  }

  const Rules& rules_;
  Field& field_;
  std::vector<Forager> foragers_;
  std::vector<Table> tables_;
  // Food at which a meal is going on, oldest first.
  std::deque<int32_t> meals_;
  size_t awake_;
  size_t open_;
  int32_t tick_ = 0;
};

}  // namespace

DayEnd TickEngine::Forage(const Rules& rules, Field& field, Watch& watch) {
  return Daytime(rules, field).Run(watch);
}

}  // namespace deme::ecosystem
