#include "core/models/creatures/evolution/settings_check.h"

#include <utility>
#include <vector>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/cppn.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/evolution/exams.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/evolution/niche.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/evolution/problem.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/population/schedule.h"

namespace deme::evolution {
namespace {

constexpr int64_t kMegabyte = 1'000'000;
constexpr int64_t kMaxStateBytes = 256 * kMegabyte;
constexpr uint32_t kLeastCmaPopulation = 4;

absl::Status CheckOwnPhysics(const v1::Evolution& settings, const TrialSetup& setup) {
  if (HasRules(settings))
    return Refusal("evolution.rules: these are for a task, so they need evolution.task");
  if (std::min(settings.width(), settings.height()) < voxel::kMinSide) {
    const char* side = settings.width() < voxel::kMinSide ? "width" : "height";
    const char* given = settings.has_body() ? "body" : side;
    return Refusal("evolution.", given, ": without evolution.task, the grid's ", side,
                   " must be at least ", voxel::kMinSide);
  }
  const std::string fault = voxel::SettingsFault(setup);
  return fault.empty() ? absl::OkStatus() : Refusal("evolution.", fault);
}

absl::Status CheckFounder(const v1::Creature& creature, const v1::Evolution& settings,
                          const Physics& physics) {
  DEME_RETURN_IF_ERROR(CheckCreature(creature, physics));
  DEME_RETURN_IF_ERROR(CheckPpoFounder(creature, settings, physics.setup()));
  if (settings.encoding() != v1::Evolution::CPPN) return absl::OkStatus();
  if (creature.cppn().empty())
    return Refusal("the creature has no CPPN, so it needs evolution.encoding to be direct");
  const voxel::Genome genome = GenomeOf(creature);
  voxel::Body drawn = genome.body;
  DrawBody(genome.cppn, drawn);
  if (drawn == genome.body) return absl::OkStatus();
  return Refusal(
      "the body is not the one that its CPPN draws, so it needs evolution.encoding to be direct");
}

absl::Status CheckFounders(const v1::Evolution& settings, const Physics& physics) {
  const std::vector<v1::Creature> creatures = CreaturesIn(settings.start_from());
  if (const size_t room = size_t{PopulationOf(settings)} * settings.islands();
      creatures.size() > room) {
    return Refusal("its ", creatures.size(), " creatures do not fit in a generation of ", room,
                   "; raise evolution.population");
  }
  for (size_t i = 0; i < creatures.size(); ++i) {
    const absl::Status fits = CheckFounder(creatures[i], settings, physics);
    if (!fits.ok())
      return creatures.size() == 1 ? fits : WithContext(fits, absl::StrCat("creature ", i));
  }
  return absl::OkStatus();
}

absl::Status CheckStart(const v1::Evolution& settings, const Physics& physics) {
  if (settings.has_start_from() && settings.has_body()) {
    return Refusal("evolution.body: the creature of evolution.start_from has a body of its own; ",
                   "give only one of the two");
  }
  if (settings.has_start_from())
    return WithContext(CheckFounders(settings, physics), "evolution.start_from");
  if (!settings.has_body()) return absl::OkStatus();
  if (settings.encoding() == v1::Evolution::CPPN) {
    return Refusal(
        "evolution.body: no CPPN has drawn it, so it needs evolution.encoding to be direct");
  }
  return WithContext(CheckBody(settings.body(), physics), "evolution.body");
}

absl::Status CheckRoom(const v1::Evolution& settings, const char* key, uint32_t places) {
  if (places < settings.population()) return absl::OkStatus();
  return Refusal("evolution.population: ", settings.population(), " must be more than evolution.",
                 key, ", which is ", places, "; raise the one or lower the other");
}

absl::Status CheckCmaEs(const v1::Evolution& settings) {
  if (settings.population() < kLeastCmaPopulation) {
    return Refusal("evolution.population: `cma_es` needs at least ", kLeastCmaPopulation);
  }
  if (settings.encoding() == v1::Evolution::CPPN)
    return Refusal("evolution.encoding: `cma_es` needs it to be direct");
  if (settings.islands() > 1)
    return Refusal("evolution.islands: `cma_es` has one population; use replicates for more");
  if (settings.crossover() > 0)
    return Refusal("evolution.crossover: the creatures of `cma_es` have no parents to cross");
  return absl::OkStatus();
}

absl::Status CheckPopulation(const v1::Evolution& settings) {
  if (settings.algorithm() == v1::Evolution::CMA_ES) return CheckCmaEs(settings);
  if (settings.algorithm() == v1::Evolution::EVOGYM_GA && settings.population() < 3)
    return Refusal("evolution.population: `evogym_ga` needs at least 3");
  if (settings.algorithm() == v1::Evolution::GA) {
    DEME_RETURN_IF_ERROR(CheckRoom(settings, "elites", settings.elites()));
  } else if (settings.algorithm() == v1::Evolution::AFPO) {
    DEME_RETURN_IF_ERROR(CheckRoom(settings, "afpo.newcomers", settings.afpo().newcomers()));
  }
  if (settings.islands() == 1) return absl::OkStatus();
  return CheckRoom(settings, "migration.migrants", settings.migration().migrants());
}

}  // namespace

absl::Status CheckSettings(const v1::Evolution& settings) {
  DEME_RETURN_IF_ERROR(CheckPpoSettings(settings));
  DEME_ASSIGN_OR_RETURN(const TrialSetup setup, SetupOf(settings));
  DEME_RETURN_IF_ERROR(setup.scene ? CheckTaskSettings(settings, *setup.scene)
                                   : CheckOwnPhysics(settings, setup));
  DEME_RETURN_IF_ERROR(CheckStart(settings, *Physics::For(setup)));
  DEME_RETURN_IF_ERROR(CheckPopulation(settings));
  DEME_RETURN_IF_ERROR(CheckMeasureNames(settings));
  // Its file would stand for the one trial with the run's own draws, which chose it.
  if (DrawsLots(settings, setup) && !setup.trials_vary() && settings.champion_trials() == 1) {
    return Refusal("evolution.champion_trials: must be at least 2 in a task with random draws");
  }
  if (settings.algorithm() == v1::Evolution::MAP_ELITES) DEME_RETURN_IF_ERROR(CheckAxes(settings));
  const int64_t bytes = population::Schedule(*MakeProblem(settings, setup)).StateBytes();
  if (bytes <= kMaxStateBytes) return absl::OkStatus();
  return Refusal(settings.islands() > 1 ? "evolution.islands" : "evolution.population",
                 ": a run would hold about ", bytes / kMegabyte,
                 " MB of creatures, and the limit is ", kMaxStateBytes / kMegabyte,
                 " MB; use fewer creatures or smaller brains");
}

}  // namespace deme::evolution
