#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/status.h"
#include "core/math/random.h"
#include "core/math/watch.h"
#include "core/models/ecosystem/simulation/rules.h"
#include "core/models/ecosystem/simulation/script.h"
#include "core/models/ecosystem/simulation/tally.h"
#include "core/models/ecosystem/simulation/world.h"
#include "deme/v1/ecosystem.pb.h"

namespace deme {

// One run, computed again from its seed so that it can be watched. It stands between two days. A
// copy is independent of the original and costs memory in proportion to the population.
//
// Calls give CANCELLED once `watch.Pulse()` is false, and OUT_OF_RANGE if the run outgrows the
// model's limits. Either way the replay stays usable, at the last day that it finished.
class EcosystemReplay {
 public:
  // At day 0. `settings.days()` is no limit to a replay.
  static absl::StatusOr<EcosystemReplay> Start(const v1::Ecosystem& settings, RunSeed seed);

  // The last finished day.
  int64_t day() const { return world_.day; }
  // By species, from day 0 to `day()`.
  const std::vector<ecosystem::RunTally>& totals() const { return world_.totals; }
  // The number of creatures alive.
  size_t population() const { return world_.creatures.size(); }

  // The one at a place in the list, from 0 to before `population()`.
  ecosystem::Individual IndividualAt(size_t place) const;
  // As a stretch that ends on `day()` has it.
  CourseHash hash() const { return HashOfCourse(world_); }
  const ecosystem::Rules& rules() const { return *rules_; }

  // Finishes every day up to `last_day`, at nearly a normal run's speed.
  absl::Status AdvanceTo(int64_t last_day, Watch& watch);

  // Finishes day `day() + 1` and tells what happened in it.
  absl::StatusOr<ecosystem::DayScript> PlayNextDay(Watch& watch);

 private:
  EcosystemReplay() = default;

  std::shared_ptr<const ecosystem::Rules> rules_;
  ecosystem::World world_;
  ecosystem::Register register_;
};

}  // namespace deme
