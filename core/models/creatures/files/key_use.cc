#include "core/models/creatures/files/key_use.h"

#include <algorithm>

#include "core/experiment/key_needs.h"

namespace deme::evolution {
namespace {

using v1::Evolution;
using v1::Terrain;

template <Evolution::Algorithm kAlgorithm>
bool Runs(const Evolution& e) {
  return e.algorithm() == kAlgorithm;
}

bool HasNetwork(const Evolution& e) {
  return !e.has_task() || e.brain() == Evolution::CENTRAL || e.brain() == Evolution::MODULAR;
}

bool Learns(const Evolution& e) { return e.learning().trials() > 0; }

bool HasLuck(const Evolution& e) {
  return e.trials() > 1 || e.noise().sensors() > 0 || e.noise().muscles() > 0 ||
         e.noise().start() > 0;
}

bool HoldsFinal(const Evolution& e) {
  return HasLuck(e) || e.give_up().after() > 0 || e.give_up().on_penetration();
}

// Whether any body of the search can have a cell with this code.
template <char kMaterial>
bool MayHave(const Evolution& e) {
  const auto has = [](const v1::Body& body) {
    return std::ranges::count(body.cells(), kMaterial) > 0;
  };
  return e.evolve_body() || (!e.has_body() && !e.has_start_from()) || has(e.body()) ||
         has(e.start_from().body()) ||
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
    {"hidden_units noise.sensors rules.senses rules.sight", HasNetwork,
     "the brain is no network and senses nothing; `central` and `modular` are networks"},

    {"elites tournament", Runs<Evolution::GA>, "it is only for `algorithm: ga`"},
    {"afpo", Runs<Evolution::AFPO>, "it is only for `algorithm: afpo`"},
    {"map_elites", Runs<Evolution::MAP_ELITES>, "it is only for `algorithm: map_elites`"},
    {"cma_es", Runs<Evolution::CMA_ES>, "it is only for `algorithm: cma_es`"},
    {"migration", [](const Evolution& e) { return e.islands() > 1; },
     "there is only one island"},
    {"migration.interval", [](const Evolution& e) { return e.migration().migrants() > 0; },
     "there are no `migrants`"},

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
    {"champion_trials", [](const Evolution& e) { return HasLuck(e) || e.has_task(); },
     "without a `task`, `noise` or several `trials`, a creature has only one score"},
    {"noiseless_final", HasLuck, "there is no `noise`, and only one of `trials`"},
    {"finalists", HoldsFinal, "there is no final without `noise`, several `trials` or `give_up`"},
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

}  // namespace deme::evolution
