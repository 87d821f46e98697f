#include "core/foraging/record.h"

#include <map>

namespace deme {

uint64_t FoodOffered(const v1::Ecosystem& settings, int64_t last_day) {
  uint64_t offered = 0;
  std::map<int64_t, uint64_t> daily_from = {{1, settings.food()}};
  for (const v1::Ecosystem::Event& event : settings.events()) {
    if (event.day() > last_day) continue;
    offered += event.add_food();
    if (event.has_food()) daily_from[event.day()] = event.food();
  }
  int64_t end_day = last_day + 1;
  for (auto change = daily_from.rbegin(); change != daily_from.rend(); ++change) {
    offered += change->second * (end_day - change->first);
    end_day = change->first;
  }
  return offered;
}

}  // namespace deme
