#include "core/models/creatures/evolution/assessment.h"

#include <array>

#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/evolution/physics.h"

namespace deme::evolution {

absl::StatusOr<Assessment> Assess(const v1::Evolution& settings, const Trial& trial) {
  Watch watch;
  Assessment assessment;
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Physics> physics, Physics::For(settings));
  DEME_ASSIGN_OR_RETURN(const auto results, physics->Try({&trial, 1}, watch));
  assessment.result = results.front();

  v1::Creature& creature = *assessment.champion.mutable_creature();
  physics->Label(trial.seed, creature);
  creature.set_fitness(static_cast<float>(assessment.result.fitness));
  DEME_ASSIGN_OR_RETURN(const auto second,
                        physics->Examine({&trial, 1}, std::array{&assessment.champion}, watch));
  assessment.second = second.front();
  if (assessment.result.valid()) assessment.flags = FlagsOf(assessment.champion);

  if (settings.terrain_size() < 2) return assessment;
  v1::Evolution alone = settings;
  for (const v1::Terrain& terrain : settings.terrain()) {
    alone.clear_terrain();
    *alone.add_terrain() = terrain;
    DEME_ASSIGN_OR_RETURN(const std::unique_ptr<Physics> there, Physics::For(alone));
    DEME_ASSIGN_OR_RETURN(const auto own, there->Try({&trial, 1}, watch));
    assessment.terrains.push_back(own.front());
  }
  return assessment;
}

}  // namespace deme::evolution
