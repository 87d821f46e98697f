#include "core/models/creatures/episode/score.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/str_replace.h"
#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/physics.h"
#include "core/models/creatures/evolution/task_settings.h"

namespace deme::episode {
namespace {

// The search in which such a trial would take place.
v1::Evolution SearchAround(const v1::Episode& settings) {
  v1::Evolution search;
  search.set_task(settings.task());
  if (settings.has_world()) *search.mutable_world() = settings.world();
  *search.mutable_worlds() = settings.worlds();
  if (settings.has_creature()) return evolution::FittedTo(settings.creature(), std::move(search));
  search.set_width(settings.body().width());
  search.set_height(settings.body().height());
  return search;
}

absl::Status CheckKeys(const v1::Episode& settings) {
  if (!settings.has_task()) return Refusal("episode.task: missing; see `deme tasks`");
  if (settings.has_creature() == settings.has_body() ||
      settings.has_body() != settings.has_actions()) {
    return Refusal("episode: needs either a `creature`, or a `body` and its `actions`");
  }
  if (settings.creature().others().empty()) return absl::OkStatus();
  return Refusal("episode.creature: holds several creatures; give each a condition of its own");
}

absl::Status CheckRobot(const v1::Episode& settings, const v1::Evolution& search,
                        const evolution::Physics& physics) {
  if (settings.has_creature()) {
    return WithContext(CheckCreature(settings.creature(), search, physics), "episode.creature");
  }
  DEME_RETURN_IF_ERROR(WithContext(CheckBody(settings.body(), search, physics), "episode.body"));
  const int muscles = evolution::GridOf(evolution::BodyOf(settings.body())).muscles();
  if (std::cmp_equal(settings.actions().columns(), muscles)) return absl::OkStatus();
  return Refusal("episode.actions: a row has ", settings.actions().columns(),
                 " actions, but the body has ", muscles, muscles == 1 ? " muscle" : " muscles");
}

absl::StatusOr<std::unique_ptr<evolution::Physics>> CheckedPhysics(const v1::Episode& settings) {
  DEME_RETURN_IF_ERROR(CheckKeys(settings));
  const v1::Evolution search = SearchAround(settings);
  absl::StatusOr<std::unique_ptr<evolution::Physics>> physics = evolution::Physics::For(search);
  if (!physics.ok()) {
    return Refusal(absl::StrReplaceAll(physics.status().message(), {{"evolution.", "episode."}}));
  }
  DEME_RETURN_IF_ERROR(CheckRobot(settings, search, **physics));
  return physics;
}

evolution::Actions RowsOf(const v1::Episode::Actions& actions) {
  evolution::Actions rows;
  for (const double action : actions.values()) {
    if (rows.empty() || rows.back().size() == actions.columns()) rows.emplace_back();
    rows.back().push_back(action);
  }
  return rows;
}

}  // namespace

absl::Status Validate(const v1::Episode& settings) { return CheckedPhysics(settings).status(); }

absl::StatusOr<Score> Play(const v1::Episode& settings, RunSeed seed, Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const auto physics, CheckedPhysics(settings));
  const evolution::Actions actions = RowsOf(settings.actions());
  evolution::Trial trial = {.seed = seed};
  if (settings.has_creature()) {
    trial.genome = evolution::GenomeOf(settings.creature());
  } else {
    trial.genome.body = evolution::BodyOf(settings.body());
    trial.actions = &actions;
  }
  DEME_ASSIGN_OR_RETURN(const auto results, physics->Try({&trial, 1}, watch));
  return Score{results[0].reached, results[0].episode->steps, results[0].episode->ended};
}

}  // namespace deme::episode
