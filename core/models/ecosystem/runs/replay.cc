#include "core/models/ecosystem/runs/replay.h"

#include "core/math/float_mode.h"
#include "core/models/ecosystem/runs/conversions.h"
#include "core/models/ecosystem/simulation/event_engine.h"
#include "core/models/ecosystem/simulation/scripting.h"
#include "core/models/ecosystem/simulation/simulation.h"

namespace deme {

absl::StatusOr<EcosystemReplay> EcosystemReplay::Start(const v1::Ecosystem& settings,
                                                       RunSeed seed) {
  const StandardFloatMode float_mode;
  DEME_ASSIGN_OR_RETURN(ecosystem::Rules rules, RulesOf(settings));
  EcosystemReplay replay;
  replay.rules_ = std::make_shared<const ecosystem::Rules>(std::move(rules));
  ecosystem::EventEngine engine;
  replay.world_ = ecosystem::Simulation(*replay.rules_, engine).Start(seed);
  replay.register_ = ecosystem::FirstRegister(replay.world_);
  return replay;
}

ecosystem::Individual EcosystemReplay::IndividualAt(size_t place) const {
  return ecosystem::IndividualAt(world_, register_, place);
}

absl::Status EcosystemReplay::AdvanceTo(int64_t last_day, Watch& watch) {
  const StandardFloatMode float_mode;
  ecosystem::EventEngine engine;
  ecosystem::Simulation simulation(*rules_, engine);
  const ecosystem::DayEnd end = simulation.AdvanceTo(last_day, world_, watch, &register_);
  return StatusOf(end, day() + 1);
}

absl::StatusOr<ecosystem::DayScript> EcosystemReplay::PlayNextDay(Watch& watch) {
  const StandardFloatMode float_mode;
  ecosystem::EventEngine engine;
  ecosystem::Simulation simulation(*rules_, engine);
  ecosystem::DayScript script;
  const ecosystem::DayEnd end = simulation.NextDay(world_, watch, &register_, &script);
  DEME_RETURN_IF_ERROR(StatusOf(end, day() + 1));
  return script;
}

}  // namespace deme
