#include "core/models/creatures/episode/score.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/gym/ending.h"
#include "core/stats/estimate.h"

namespace deme::episode {
namespace {

std::unique_ptr<evolution::Physics> PhysicsFor(const v1::Episode& robot,
                                               std::shared_ptr<const gym::Scene> scene) {
  v1::Creature brainless;
  *brainless.mutable_body() = robot.body();
  return evolution::Physics::For(
      evolution::SetupFor(robot.has_creature() ? robot.creature() : brainless, std::move(scene)));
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

absl::StatusOr<std::shared_ptr<const gym::Scene>> SceneFor(const v1::Episode& settings) {
  if (!settings.has_task()) return Refusal("episode.task: missing; see `deme tasks`");
  DEME_ASSIGN_OR_RETURN(gym::Scene scene, evolution::SceneOf(settings, "episode"));
  return std::make_shared<const gym::Scene>(std::move(scene));
}

absl::Status CheckRobot(const v1::Episode& robot, std::shared_ptr<const gym::Scene> scene) {
  if (robot.has_creature() == robot.has_body() || robot.has_body() != robot.has_actions()) {
    return Refusal("episode: needs either a `creature`, or a `body` and its `actions`");
  }
  if (!robot.creature().others().empty())
    return Refusal("episode.creature: holds several creatures; give each a condition of its own");
  const auto physics = PhysicsFor(robot, std::move(scene));
  if (robot.has_creature())
    return WithContext(CheckCreature(robot.creature(), *physics), "episode.creature");
  DEME_RETURN_IF_ERROR(WithContext(CheckBody(robot.body(), *physics), "episode.body"));
  const int muscles = evolution::BodyOf(robot.body()).muscles();
  if (std::cmp_equal(robot.actions().columns(), muscles)) return absl::OkStatus();
  return Refusal("episode.actions: a row has ", robot.actions().columns(),
                 " actions, but the body has ", muscles, muscles == 1 ? " muscle" : " muscles");
}

absl::StatusOr<evolution::TrialResult> Play(const v1::Episode& robot,
                                            std::shared_ptr<const gym::Scene> scene, RunSeed seed,
                                            Watch& watch) {
  const evolution::Actions actions = RowsOf(robot.actions());
  evolution::Trial trial = {evolution::GenomeOf(robot.creature()), seed};
  if (robot.has_body()) trial = {{evolution::BodyOf(robot.body())}, seed, &actions};
  DEME_ASSIGN_OR_RETURN(const auto results,
                        PhysicsFor(robot, std::move(scene))->Play({&trial, 1}, watch));
  return results.front();
}

std::vector<double> ValuesOf(const evolution::Episode& episode) {
  const auto if_sound = [&](double value) {
    return episode.fault.empty() ? value : stats::kMissing;
  };
  std::vector values = {if_sound(episode.score), static_cast<double>(episode.steps),
                        episode.ended ? 1.0 : 0.0};
  std::ranges::transform(episode.measures, std::back_inserter(values), if_sound);
  return values;
}

std::vector<double> ValuesWithEnding(const evolution::Episode& episode, const gym::Task& task) {
  std::vector<double> values = ValuesOf(episode);
  const std::vector<std::string> endings = EndingsOf(task);
  const auto place = std::ranges::find(endings, episode.ending) - endings.begin();
  values.push_back(static_cast<double>(place));
  return values;
}

std::vector<std::string> EndingsOf(const gym::Task& task) {
  using gym::Ending;
  std::vector endings = {Ending::kNo.name, Ending::kStepLimit.name, Ending::kCollapsed.name,
                         Ending::kDiverged.name, Ending::kNoNumber.name};
  for (const gym::EndingRule& rule : task.endings) endings.push_back(rule.name);
  return endings;
}

}  // namespace deme::episode
