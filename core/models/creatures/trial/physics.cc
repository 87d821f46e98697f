#include "core/models/creatures/trial/physics.h"

#include "absl/strings/str_cat.h"

namespace deme::evolution {

std::unique_ptr<Physics> Physics::For(const TrialSetup& setup) {
  return setup.scene ? MakeTaskPhysics(setup) : MakeVoxelPhysics(setup);
}

absl::StatusOr<Replay> ReplayTrial(const TrialSetup& setup, Trial trial, int64_t terrain) {
  if (terrain < 0 || terrain >= setup.terrain_count()) {
    return absl::NotFoundError(absl::StrCat("there is no terrain ", terrain,
                                            "; they run from 0 to ", setup.terrain_count() - 1));
  }
  Replay replay = {.body = trial.genome.body};
  trial.replay = &replay;
  trial.disturbance = Disturbance::kNone;
  Watch watch;
  DEME_ASSIGN_OR_RETURN(
      const auto results,
      Physics::For(setup.OnTerrain(static_cast<int>(terrain)))->Play({&trial, 1}, watch));
  replay.result = results.front();
  return replay;
}

}  // namespace deme::evolution
