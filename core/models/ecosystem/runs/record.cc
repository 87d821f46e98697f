#include "core/models/ecosystem/runs/record.h"

#include <functional>
#include <map>

namespace deme {

uint64_t FoodOffered(const v1::Ecosystem& settings, int64_t last_day) {
  uint64_t offered = 0;
  // Latest first.
  std::map<int64_t, uint64_t, std::greater<>> daily_from = {{1, settings.food()}};
  for (const v1::Ecosystem::Event& event : settings.events()) {
    if (event.day() > last_day) continue;
    offered += event.add_food();
    if (event.has_food()) daily_from[event.day()] = event.food();
  }
  int64_t end_day = last_day + 1;
  for (const auto& [first_day, food] : daily_from) {
    offered += food * (end_day - first_day);
    end_day = first_day;
  }
  return offered;
}

}  // namespace deme
