#include "core/models/creatures/results/trial_views.h"

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/numpy.h"
#include "core/experiment/reader.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/files/actions_file.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/files/trial_keys.h"
#include "core/models/creatures/results/camera.h"
#include "core/models/creatures/results/creature_views.h"
#include "core/models/creatures/trial/checks.h"
#include "core/views/json.h"

namespace deme::views {
namespace {

using evolution::Replay;

// x, y, x, y and so on.
Json Flat(const std::vector<voxel::Point>& points) {
  Json::array_t flat;
  flat.reserve(2 * points.size());
  for (const voxel::Point& point : points) {
    flat.emplace_back(ToDecimals(point.x, 2));
    flat.emplace_back(ToDecimals(point.y, 2));
  }
  return flat;
}

Json FrameJson(const Replay::Frame& frame, double level) {
  Json::array_t commands;
  for (const float command : frame.commands) commands.emplace_back(ToDecimals(command, 1));
  return {{"time", ToDecimals(frame.time, 4)}, {"corners", Flat(frame.corners)},
          {"commands", std::move(commands)},   {"centre", Flat({frame.centre})},
          {"level", ToDecimals(level, 3)},     {"distance", AsWritten(frame.distance)},
          {"score", AsWritten(frame.score)}};
}

Json ObjectJson(const Replay::Object& object) {
  Json cells = Json::array();
  for (const auto& [material, corners, command] : object.cells) {
    cells.push_back({material, corners[0], corners[1], corners[2], corners[3]});
    if (command >= 0) cells.back().push_back(command);
  }
  return {{"name", object.name}, {"cells", std::move(cells)}};
}

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

evolution::Trial TrialOf(const v1::Creature& creature) {
  return {.genome = evolution::GenomeOf(creature),
          .seed = {creature.seed(), creature.replicate()},
          .draws = {creature.draws().begin(), creature.draws().end()}};
}

std::string ReplayView(const Replay& replay, const v1::Evolution& settings,
                       const evolution::Doubts& doubts) {
  Json frames = Json::array();
  const Camera camera = CameraFor(replay);
  for (size_t i = 0; i < replay.frames.size(); ++i) {
    frames.push_back(FrameJson(replay.frames[i], camera.levels[i]));
  }
  Json ground = Json::array();
  for (const std::vector<voxel::Point>& polygon : replay.ground) ground.push_back(Flat(polygon));

  Json objects = Json::array();
  for (const Replay::Object& object : replay.objects) objects.push_back(ObjectJson(object));

  const evolution::TrialResult& outcome = replay.result;
  return JsonText({{"body", BodyRows(evolution::BodyMessage(replay.body))},
                   {"fitness", AsWritten(static_cast<float>(outcome.fitness))},
                   {"valid", outcome.valid()},
                   {"cause", OrNull(outcome.cause())},
                   {"flags", doubts.Sentences()},
                   {"is_one_of_many", evolution::NeedsFreshTrials(settings)},
                   {"fell", replay.fell},
                   {"task", OrNull(replay.task)},
                   {"ending", OrNull(outcome.episode ? outcome.episode->ending : "")},
                   {"view_width", ToDecimals(camera.width, 3)},
                   {"objects", std::move(objects)},
                   {"load", replay.load},
                   {"goals", replay.goals},
                   {"origin", ToDecimals(camera.origin, 3)},
                   {"headroom", ToDecimals(camera.headroom, 3)},
                   {"settled_frame", replay.settled_frame},
                   {"frames", std::move(frames)},
                   {"ground", std::move(ground)}});
}

// Through the reader, which finds a task's world in the server's DEME_WORLDS.
absl::StatusOr<v1::Evolution> Completed(v1::Evolution settings) {
  v1::Experiment experiment;
  *experiment.mutable_evolution() = std::move(settings);
  DEME_ASSIGN_OR_RETURN(const Design design, ReadNewExperiment(experiment));
  return design.experiment().evolution();
}

}  // namespace

absl::StatusOr<Replay> ReplayCreature(const v1::Evolution& settings, const v1::Creature& creature,
                                      int64_t terrain) {
  DEME_ASSIGN_OR_RETURN(const evolution::TrialSetup setup, evolution::SetupOf(settings));
  DEME_RETURN_IF_ERROR(CheckNative(creature, *evolution::Physics::For(setup)));
  return evolution::ReplayTrial(setup, TrialOf(creature), terrain);
}

absl::StatusOr<std::string> TrialView(const v1::Evolution& settings, const v1::Creature& creature,
                                      int64_t terrain, bool with_checks) {
  DEME_ASSIGN_OR_RETURN(const Replay replay, ReplayCreature(settings, creature, terrain));
  evolution::Doubts doubts;
  if (with_checks && replay.result.valid()) {
    Watch watch;
    const auto physics =
        evolution::Physics::For(evolution::SetupOf(settings)->OnTerrain(static_cast<int>(terrain)));
    DEME_ASSIGN_OR_RETURN(const auto checks, Check(*physics, {TrialOf(creature)}, watch));
    doubts = checks.front().doubts();
  }
  return ReplayView(replay, settings, doubts);
}

absl::StatusOr<std::string> EvaluationView(const std::string& creature_file) {
  if (input::IsNpz(creature_file))
    return Refusal("an .npz file holds only a body, which needs a task and actions to move");
  DEME_ASSIGN_OR_RETURN(const v1::Creature creature, ReadCreature(creature_file, "creature"));
  v1::Evolution settings = evolution::SettingsOf(creature);
  *settings.mutable_start_from() = creature;
  DEME_ASSIGN_OR_RETURN(settings, Completed(settings));
  return TrialView(settings, creature, 0, /*with_checks=*/true);
}

absl::StatusOr<std::string> ActionsView(const std::string& request) {
  const Json parts = Json::parse(request, nullptr, false);
  const auto task = TextIn(parts, "task");
  const auto body_file = BytesIn(parts, "body");
  const auto actions_file = BytesIn(parts, "actions");
  if (!task || !body_file || !actions_file)
    return Refusal("the request must be a JSON object with a `task`, a `body` and `actions`");
  DEME_ASSIGN_OR_RETURN(const v1::Body body,
                        input::ReadBodyBytes(*body_file, input::Place::In("body")));
  v1::Evolution settings;
  settings.set_task(*task);
  *settings.mutable_body() = body;
  settings.set_width(body.width());
  settings.set_height(body.height());
  // The score is then Evolution Gym's, in which the penetration flaw pays.
  settings.set_checks(false);
  DEME_ASSIGN_OR_RETURN(settings, Completed(settings));
  DEME_ASSIGN_OR_RETURN(const evolution::TrialSetup setup, evolution::SetupOf(settings));
  const voxel::Body cells = evolution::BodyOf(body);
  DEME_ASSIGN_OR_RETURN(const evolution::Actions actions,
                        ReadActions(*actions_file, "actions", cells.muscles()));
  DEME_ASSIGN_OR_RETURN(const Replay replay,
                        evolution::ReplayTrial(setup, {.genome = {cells}, .actions = &actions}, 0));
  return ReplayView(replay, settings, {});
}

}  // namespace deme::views
