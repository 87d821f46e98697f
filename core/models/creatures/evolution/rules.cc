#include "core/models/creatures/evolution/rules.h"

#include <algorithm>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/refusal.h"

namespace deme::evolution {
namespace {

constexpr int64_t kMegabyte = 1'000'000;
constexpr int64_t kMaxStateBytes = 256 * kMegabyte;

static_assert(static_cast<int>(search::Algorithm::kMapElites) == v1::Evolution::Algorithm_MAX);

search::Settings SearchSettingsOf(const v1::Evolution& settings) {
  const uint32_t bins = settings.map_elites().bins();
  return {.algorithm = static_cast<search::Algorithm>(settings.algorithm()),
          .population = settings.population(),
          .elites = settings.elites(),
          .tournament = settings.tournament(),
          .newcomers = settings.afpo().newcomers(),
          .protect_innovation = settings.afpo().protect_innovation(),
          .niches = settings.algorithm() == v1::Evolution::MAP_ELITES ? bins * bins : 1,
          .tournament_growth = settings.map_elites().tournament_growth()};
}

absl::Status CheckStart(const v1::Evolution& settings) {
  if (settings.has_start_from() && settings.has_body()) {
    return Refusal("evolution.body: the creature of evolution.start_from has a body of its own; ",
                   "give only one of the two");
  }
  if (settings.has_start_from()) {
    return WithContext(CheckCreature(settings.start_from(), settings), "evolution.start_from");
  }
  if (!settings.has_body()) return absl::OkStatus();
  return WithContext(CheckBody(settings.body(), settings), "evolution.body");
}

absl::Status CheckRoom(const v1::Evolution& settings, const char* key, uint32_t places) {
  if (places < settings.population()) return absl::OkStatus();
  return Refusal("evolution.population: ", settings.population(), " must be more than evolution.",
                 key, ", which is ", places, "; raise the one or lower the other");
}

absl::Status CheckPopulation(const v1::Evolution& settings) {
  if (settings.algorithm() == v1::Evolution::GA) {
    DEME_RETURN_IF_ERROR(CheckRoom(settings, "elites", settings.elites()));
  } else if (settings.algorithm() == v1::Evolution::AFPO) {
    DEME_RETURN_IF_ERROR(CheckRoom(settings, "afpo.newcomers", settings.afpo().newcomers()));
  }
  if (settings.islands() == 1) return absl::OkStatus();
  return CheckRoom(settings, "migration.migrants", settings.migration().migrants());
}

}  // namespace

Rules::Rules(const v1::Evolution& evolution)
    : search(SearchSettingsOf(evolution)),
      trial(TrialSettingsOf(evolution)),
      mutation(evolution.mutation()),
      map(evolution.map_elites()),
      evolve_body(evolution.evolve_body()),
      islands(evolution.islands()),
      migration_interval(evolution.migration().interval()),
      migrants(evolution.migration().migrants()),
      last_generation(evolution.generations()) {
  if (evolution.has_start_from()) start_from = GenomeOf(evolution.start_from());
  if (evolution.has_body()) body = BodyOf(evolution.body());
  const auto algorithm = search::Search::Create(search);
  first_trials = algorithm->Requests(0);
  later_trials = algorithm->Requests(1);
  capacity = algorithm->Capacity();
}

bool Rules::MigratesAfter(int64_t generation) const {
  return islands > 1 && generation > 0 && generation % migration_interval == 0;
}

uint64_t Rules::TotalTrials(int64_t end_generation) const {
  if (end_generation == 0) return 0;
  return islands * (first_trials + static_cast<uint64_t>(end_generation - 1) * later_trials);
}

size_t Rules::GenomeBytes() const {
  const voxel::BrainShape brain = trial.brain();
  return brain.outputs + brain.weights() * sizeof(float);
}

int64_t Rules::StateBytes() const {
  // Lineages are mostly shared: a creature has few ancestors of its own.
  constexpr int64_t kOwnAncestors = 4;
  constexpr int64_t kFraming = 20;
  constexpr int64_t kChampions = 2;
  constexpr int64_t kTallyBytes = 64;
  const int64_t creature_bytes = static_cast<int64_t>(GenomeBytes()) + kFraming +
                                 kOwnAncestors * (trial.brain().outputs + kFraming);
  const int64_t creatures = std::max(capacity, first_trials) + kChampions;
  return islands * (creatures * creature_bytes + migration_interval * kTallyBytes);
}

absl::Status CheckSettings(const v1::Evolution& settings) {
  DEME_RETURN_IF_ERROR(CheckStart(settings));
  DEME_RETURN_IF_ERROR(CheckPopulation(settings));
  const Rules rules(settings);
  if (const std::string fault = voxel::SettingsFault(rules.trial); !fault.empty()) {
    return Refusal("evolution.", fault);
  }
  if (rules.StateBytes() > kMaxStateBytes) {
    return Refusal(rules.islands > 1 ? "evolution.islands" : "evolution.population",
                   ": a run would hold about ", rules.StateBytes() / kMegabyte,
                   " MB of creatures, and the limit is ", kMaxStateBytes / kMegabyte,
                   " MB; use fewer creatures or smaller brains");
  }
  return absl::OkStatus();
}

}  // namespace deme::evolution
