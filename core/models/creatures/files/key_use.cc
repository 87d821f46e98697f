#include "core/models/creatures/files/key_use.h"

#include <algorithm>

#include "core/experiment/key_needs.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/gym/tasks.h"
#include "core/models/creatures/rules/task_rules.h"

namespace deme::evolution {
namespace {

using v1::Evolution;
using v1::Terrain;

template <Evolution::Algorithm kAlgorithm>
bool Runs(const Evolution& e) {
  return e.algorithm() == kAlgorithm;
}

bool HasNetwork(const Evolution& e) {
  return !e.has_task() || IsNetwork(static_cast<brains::Kind>(BrainOf(e)));
}

bool Learns(const Evolution& e) { return e.learning().trials() > 0 || UsesPpo(e); }

// Requires a task.
gym::Task TaskOf(const Evolution& e) {
  const gym::Task& stock = *gym::FindTask(e.task());
  return gym::WithRules(stock, e.rules()).value_or(stock);
}

bool HasGivenBody(const Evolution& e) { return e.has_body() || e.has_start_from(); }

// Whether any body of the search can have a cell with this code.
template <char kMaterial>
bool MayHave(const Evolution& e) {
  const auto has = [](const v1::Body& body) {
    return std::ranges::count(body.cells(), kMaterial) > 0;
  };
  return e.evolve_body() || !HasGivenBody(e) || has(e.body()) || has(e.start_from().body()) ||
         std::ranges::any_of(e.start_from().others(), has, &v1::Creature::body);
}

// clang-format off
constexpr input::Need<Evolution> kNeeds[] = {
    {"brain world rules give_up", [](const Evolution& e) { return e.has_task(); },
     "it needs a `task`"},
    {"terrain terrain_score physics objective settle_time trial_time ground_senses",
     [](const Evolution& e) { return !e.has_task(); },
     "it is for deme's own physics, which a `task` replaces"},
    {"terrain_score", [](const Evolution& e) { return e.terrain_size() > 1; },
     "there is only one terrain"},
    {"physics.rigid_stiffness", MayHave<1>, "the body is fixed and has no rigid cell"},
    {"physics.soft_stiffness", MayHave<2>, "the body is fixed and has no soft cell"},
    {"hidden_units", [](const Evolution& e) { return !UsesPpo(e) || e.has_start_from(); },
     "a new policy's size is `ppo.hidden_units`"},
    {"ppo.hidden_units", [](const Evolution& e) { return !e.has_start_from(); },
     "the policy of `start_from` has a size of its own"},
    {"hidden_units noise.sensors rules.senses rules.sight", HasNetwork,
     "the brain is no network and senses nothing; `central` and `modular` are networks"},
    {"rules.sight", [](const Evolution& e) { return TaskOf(e).sees(); },
     "the senses have neither `floor` nor `ceiling`"},

    {"elites tournament", Runs<Evolution::GA>, "it is only for `algorithm: ga`"},
    {"afpo", Runs<Evolution::AFPO>, "it is only for `algorithm: afpo`"},
    {"map_elites", Runs<Evolution::MAP_ELITES>, "it is only for `algorithm: map_elites`"},
    {"cma_es", Runs<Evolution::CMA_ES>, "it is only for `algorithm: cma_es`"},
    {"map_elites.x", [](const Evolution& e) { return !e.map_elites().has_x_measure(); },
     "`x_measure` takes its place"},
    {"map_elites.y", [](const Evolution& e) { return !e.map_elites().has_y_measure(); },
     "`y_measure` takes its place"},
    {"map_elites.x_min map_elites.x_max",
     [](const Evolution& e) { return e.map_elites().has_x_measure(); },
     "only the axis of a measure has ends to choose"},
    {"map_elites.y_min map_elites.y_max",
     [](const Evolution& e) { return e.map_elites().has_y_measure(); },
     "only the axis of a measure has ends to choose"},
    {"evogym_ga", Runs<Evolution::EVOGYM_GA>, "it is only for `algorithm: evogym_ga`"},
    {"ppo", UsesPpo,
     "it is only for `learning.method: ppo` and the algorithms `ppo`, `codesign` and `evogym_ga`"},
    {"population crossover learning mutation ppo.eval_steps ppo.n_envs ppo.anneal_steps",
     [](const Evolution& e) { return !Codesigns(e); },
     "`codesign` breeds and trains in its own way"},
    {"body start_from evolve_body crossover mutation learning.method learning.inherit",
     [](const Evolution& e) { return !Runs<Evolution::EVOGYM_GA>(e); },
     "`evogym_ga` breeds from random bodies as the paper does, and trains each afresh with PPO"},
    {"population crossover evolve_body learning mutation",
     [](const Evolution& e) { return !TrainsOneBody(e); },
     "`ppo` trains the brain of one body, which stays as it is"},
    {"brain", [](const Evolution& e) { return BrainOf(e) == e.brain(); }, "PPO trains a `policy`"},
    {"learning.steps", UsesPpo, "it is only for `learning.method: ppo`"},
    {"learning.trials learning.step_size mutation.initial_sd mutation.weight_rate mutation.weight_sd mutation.weight_octaves",
     [](const Evolution& e) { return BrainOf(e) != Evolution::POLICY; },
     "only PPO changes a policy's weights; see `learning.steps` and `ppo`"},
    {"ppo.log_std_init",
     [](const Evolution& e) { return !e.has_start_from() || !e.learning().inherit(); },
     "the policy of `start_from` has noise of its own"},
    {"ppo.gain", [](const Evolution& e) { return e.ppo().patience() > 0; }, "`ppo.patience` is 0"},
    {"migration", [](const Evolution& e) { return e.islands() > 1; },
     "there is only one island"},
    {"migration.interval", [](const Evolution& e) { return e.migration().migrants() > 0; },
     "there are no `migrants`"},

    {"evolve_body",
     [](const Evolution& e) { return !Runs<Evolution::CMA_ES>(e) || !HasGivenBody(e); },
     "`cma_es` keeps a body that it is given"},
    {"mutation.weight_rate mutation.weight_sd mutation.weight_octaves",
     [](const Evolution& e) { return !Runs<Evolution::CMA_ES>(e) || e.has_start_from(); },
     "`cma_es` takes its own steps; see `cma_es.step_size`"},
    {"mutation.weight_sd mutation.weight_octaves",
     [](const Evolution& e) { return e.mutation().weight_rate() > 0; },
     "`weight_rate` is 0"},
    {"mutation.body_rate mutation.body_tries", [](const Evolution& e) { return !Runs<Evolution::CMA_ES>(e); },
     "`cma_es` takes its own steps; see `cma_es.step_size`"},
    {"mutation.body_rate mutation.body_tries afpo.protect_innovation",
     [](const Evolution& e) { return e.evolve_body(); },
     "`evolve_body` is false"},
    {"mutation.body_tries", [](const Evolution& e) { return e.mutation().body_rate() > 0; },
     "`body_rate` is 0"},
    {"mutation.initial_sd",
     [](const Evolution& e) { return !e.has_start_from() || (Learns(e) && !e.learning().inherit()); },
     "every brain comes from `start_from`"},
    {"learning.inherit learning.step_size", Learns, "`learning.trials` is 0"},

    {"give_up.gain", [](const Evolution& e) { return e.give_up().after() > 0; },
     "`give_up.after` is 0"},
    {"champion_trials", [](const Evolution& e) { return HasLuck(e) || Codesigns(e) || (e.checks() && e.has_task()); },
     "a creature has only one score without `noise`, several `trials` or a `task` with `checks`"},
    {"noiseless_final", HasLuck, "no trial is left to chance"},
    {"finalists", NeedsFreshTrials, "there is a final only where trials are left to chance or given up"},
};

template <Terrain::Kind... kKinds>
bool IsOneOf(const Terrain& terrain) { return ((terrain.kind() == kKinds) || ...); }

constexpr input::Need<Terrain> kNeedsOfTerrain[] = {
    {"terrain.run_up terrain.gradient terrain.height terrain.width terrain.spacing",
     [](const Terrain& terrain) { return !IsOneOf<Terrain::FLAT>(terrain); },
     "the terrain is flat or comes from a file; give it a `kind`"},
    {"terrain.gradient", IsOneOf<Terrain::SLOPE>, "the terrain is no `slope`"},
    {"terrain.height terrain.width terrain.spacing",
     [](const Terrain& terrain) { return !IsOneOf<Terrain::SLOPE>(terrain); },
     "a `slope` has only `run_up` and `gradient`"},
    {"terrain.height", [](const Terrain& terrain) { return !IsOneOf<Terrain::GAPS>(terrain); },
     "`gaps` have no bottom"},
    {"terrain.width", IsOneOf<Terrain::BUMPS, Terrain::HURDLES, Terrain::GAPS>,
     "the length of a stair is its `spacing`"},
};
// clang-format on

}  // namespace

std::string WhyUnused(const input::KeyPath& key, const Evolution& settings) {
  std::string why = input::UnmetNeed<Evolution>(kNeeds, key, settings);
  if (why.empty() && input::IsAmong(key, "rules.constants") &&
      !TaskOf(settings).Reads(key.steps()[2].name))
    return "no formula has it";
  if (!why.empty() || !input::IsAmong(key, "terrain")) return why;
  // Without an index, the key is that of every terrain.
  const int index = key.steps()[1].index;
  for (int i = 0; i < settings.terrain_size(); ++i) {
    if (index >= 0 && index != i) continue;
    why = input::UnmetNeed<Terrain>(kNeedsOfTerrain, key, settings.terrain(i));
    if (why.empty()) break;
  }
  return why;
}

absl::Status CheckOneProblem(input::Draft& draft) {
  const auto& base = static_cast<const Evolution&>(draft.settings());
  const auto has = [](const std::vector<input::Draft::Given>& values, uint64_t value) {
    return std::ranges::count(values, input::Value(value), &input::Draft::Given::value) > 0;
  };
  const std::vector<input::Draft::Given> algorithms = draft.ValuesOf("algorithm");
  if (!base.checks() || !HasGivenBody(base) || algorithms.size() < 2 ||
      !has(algorithms, Evolution::CMA_ES) || has(draft.ValuesOf("evolve_body"), 0)) {
    return absl::OkStatus();
  }
  return algorithms.front().place.Error(
      "evolution.algorithm",
      "`cma_es` keeps a given body and the other algorithms change it, so these conditions would "
      "solve different problems; set evolution.evolve_body to false");
}

}  // namespace deme::evolution
