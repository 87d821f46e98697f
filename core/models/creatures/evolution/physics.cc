#include "core/models/creatures/evolution/physics.h"

#include <cmath>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/cppn.h"

namespace deme::evolution {

absl::StatusOr<std::unique_ptr<Physics>> Physics::For(const v1::Evolution& settings) {
  return settings.has_task() ? MakeTaskPhysics(settings) : MakeVoxelPhysics(settings);
}

absl::StatusOr<Replay> ReplayTrial(const v1::Evolution& settings, const Trial& trial,
                                   int64_t terrain) {
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Physics> physics, Physics::For(Noiseless(settings)));
  if (const int terrains = physics->traits().terrains; terrain < 0 || terrain >= terrains) {
    return absl::NotFoundError(
        absl::StrCat("there is no terrain ", terrain, "; they run from 0 to ", terrains - 1));
  }
  Watch watch;
  return physics->Play(trial, static_cast<int>(terrain), watch);
}

absl::Status CheckBody(const v1::Body& body, const v1::Evolution& settings,
                       const Physics& physics) {
  const uint64_t cells = uint64_t{body.width()} * body.height();
  if (body.cells().size() != cells) {
    return Refusal("the body has ", body.cells().size(), " codes for ", cells, " cells");
  }
  DEME_RETURN_IF_ERROR(CheckFits("width", body.width(), settings.width()));
  DEME_RETURN_IF_ERROR(CheckFits("height", body.height(), settings.height()));
  return physics.CheckBody(BodyOf(body));
}

absl::Status CheckCreature(const v1::Creature& creature, const v1::Evolution& settings,
                           const Physics& physics) {
  DEME_RETURN_IF_ERROR(physics.CheckBrain(creature));
  DEME_RETURN_IF_ERROR(CheckBody(creature.body(), settings, physics));
  if (creature.weights_size() != physics.traits().weights()) {
    return Refusal("the brain has ", creature.weights_size(), " weights, but needs ",
                   physics.traits().weights());
  }
  for (int i = 0; i < creature.weights_size(); ++i) {
    if (!std::isfinite(creature.weights(i))) {
      return Refusal("weight ", i, " is not a finite number");
    }
  }
  return creature.cppn().empty() ? absl::OkStatus() : CheckCppn(GenomeOf(creature).cppn);
}

}  // namespace deme::evolution
