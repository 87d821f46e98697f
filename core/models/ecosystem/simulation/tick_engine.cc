#include "core/models/ecosystem/simulation/tick_engine.h"

#include <deque>
#include <limits>

#include "core/models/ecosystem/simulation/walk.h"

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
      foragers_[i].stride = Stride(field.creatures[i].speed, rules.tick_rate);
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
    float stride = 0;
    bool seated = false;
    int32_t target = kNone;
    // Of the walk to the target.
    Point from;
    Point step;
    float distance = 0;
    int32_t start_tick = 0;
    int32_t steps = 0;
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
      SetOut(forager, position);
    } else if (IsInReach(forager.steps, forager.stride, forager.distance, rules_.reach)) {
      Sit(i);
      return;
    }
    const auto steps = static_cast<float>(++forager.steps);
    position = {forager.from.x + steps * forager.step.x, forager.from.y + steps * forager.step.y};
    if (forager.stride > rules_.reach &&
        forager.steps * double{forager.stride} >= forager.distance) {
      position = field_.food[forager.target];
    }
  }

  void SetOut(Forager& forager, Point from) const {
    const Point to = field_.food[forager.target];
    forager.distance = Distance(from, to);
    const float share = forager.distance > 0 ? forager.stride / forager.distance : 0;
    forager.from = from;
    forager.step = {(to.x - from.x) * share, (to.y - from.y) * share};
    forager.start_tick = tick_;
    forager.steps = 0;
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
      field_.legs[i].push_back({forager.start_tick, forager.start_tick + forager.steps,
                                forager.from, field_.creatures[i].position, forager.target});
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
