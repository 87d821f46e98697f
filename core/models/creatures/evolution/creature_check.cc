#include "core/models/creatures/evolution/creature_check.h"

#include <cmath>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/cppn.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/rules/task_rules.h"

namespace deme::evolution {
namespace {

constexpr char kUseBody[] = "; give the file as evolution.body to use its body alone";

absl::Status CheckFits(const char* key, uint32_t needed, uint32_t given) {
  if (needed == given) return absl::OkStatus();
  return Refusal("it needs evolution.", key, " to be ", needed, ", not ", given);
}

absl::Status CheckPhysicsVersion(const v1::Creature& creature, uint32_t version) {
  if (creature.physics_version() == version) return absl::OkStatus();
  return Refusal("the creature has physics version ", creature.physics_version(),
                 ", but this program has version ", version);
}

absl::Status CheckNetwork(const v1::Creature& creature, const TrialSetup& setup) {
  if (creature.has_task()) {
    return Refusal("the creature was bred for ", creature.task(), ", so it needs evolution.task");
  }
  DEME_RETURN_IF_ERROR(CheckPhysicsVersion(creature, voxel::kPhysicsVersion));
  DEME_RETURN_IF_ERROR(CheckFits("hidden_units", creature.hidden_units(), setup.hidden_units));
  return CheckFits("ground_senses", creature.inputs() - voxel::kBaseInputs, setup.ground_senses);
}

absl::Status CheckTaskBrain(const v1::Creature& creature, const TrialSetup& setup) {
  if (!creature.has_task()) {
    return Refusal("the creature's brain is for deme's own physics, and cannot run a task",
                   kUseBody);
  }
  DEME_RETURN_IF_ERROR(CheckPhysicsVersion(creature, kTaskPhysicsVersion));
  if (const auto brain = static_cast<v1::Evolution::Brain>(setup.task_brain);
      creature.brain() != brain) {
    if (brain == v1::Evolution::POLICY)
      return Refusal("PPO cannot train a `", BrainName(creature.brain()), "` brain", kUseBody);
    return Refusal("it needs evolution.brain to be ", BrainName(creature.brain()), ", not ",
                   BrainName(brain));
  }
  if (!IsNetwork(setup.task_brain)) return absl::OkStatus();
  return CheckFits("hidden_units", creature.hidden_units(), setup.hidden_units);
}

}  // namespace

v1::Creature LabelledCreature(const Trial& trial, const TrialSetup& setup) {
  v1::Creature creature = CreatureOf(trial.genome);
  if (!setup.scene || IsNetwork(setup.task_brain)) creature.set_hidden_units(setup.hidden_units);
  if (!setup.scene) {
    creature.set_physics_version(voxel::kPhysicsVersion);
    creature.set_inputs(setup.brain().inputs);
    return creature;
  }
  creature.set_physics_version(kTaskPhysicsVersion);
  creature.set_task(std::string(setup.scene->task().name));
  creature.set_brain(static_cast<v1::Evolution::Brain>(setup.task_brain));
  creature.set_seed(trial.seed.seed);
  creature.set_replicate(trial.seed.replicate);
  return creature;
}

absl::Status CheckBody(const v1::Body& body, const Physics& physics) {
  const uint64_t cells = uint64_t{body.width()} * body.height();
  if (body.cells().size() != cells) {
    return Refusal("the body has ", body.cells().size(), " codes for ", cells, " cells");
  }
  DEME_RETURN_IF_ERROR(CheckFits("width", body.width(), physics.setup().width));
  DEME_RETURN_IF_ERROR(CheckFits("height", body.height(), physics.setup().height));
  return physics.CheckBody(BodyOf(body));
}

absl::Status CheckCreature(const v1::Creature& creature, const Physics& physics) {
  const TrialSetup& setup = physics.setup();
  const gym::Task* stock = gym::FindTask(creature.task());
  if (setup.scene && stock != nullptr && IsNetwork(setup.task_brain) &&
      static_cast<brains::Kind>(creature.brain()) == setup.task_brain) {
    DEME_ASSIGN_OR_RETURN(const gym::Task bred_for,
                          gym::WithRules(*stock, creature.settings().rules()));
    const gym::Task& task = setup.scene->task();
    if (!bred_for.SensesLike(task)) {
      return Refusal("the creature's brain was bred for the senses of ", creature.task(),
                     bred_for.SensesLike(*stock) ? "" : " under rules of its own", ", and here ",
                     std::string(task.name),
                     " has others; set evolution.rules.senses to match, or give the file as "
                     "evolution.body to use its body alone");
    }
  }
  return CheckNative(creature, physics);
}

absl::Status CheckNative(const v1::Creature& creature, const Physics& physics) {
  DEME_RETURN_IF_ERROR(
      (physics.setup().scene ? CheckTaskBrain : CheckNetwork)(creature, physics.setup()));
  DEME_RETURN_IF_ERROR(CheckBody(creature.body(), physics));
  if (creature.weights_size() != physics.traits().weights()) {
    return Refusal("the brain has ", creature.weights_size(), " weights, but needs ",
                   physics.traits().weights());
  }
  for (int i = 0; i < creature.weights_size(); ++i) {
    if (!std::isfinite(creature.weights(i))) {
      return Refusal("weight ", i, " is not a finite number");
    }
  }
  DEME_RETURN_IF_ERROR(CheckPolicy(GenomeOf(creature).weights, physics.setup()));
  return creature.cppn().empty() ? absl::OkStatus() : CheckCppn(GenomeOf(creature).cppn);
}

}  // namespace deme::evolution
