#include "core/models/creatures/results/trial_views.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "core/base/number_text.h"
#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/results/camera.h"
#include "core/models/creatures/results/creature_views.h"
#include "core/views/json.h"

namespace deme::views {
namespace {

// Physics steps times cells of the grid; the default trial has 42,000.
constexpr double kMaxTrialWork = 5e7;
constexpr int kMaxTrialFrames = 1000;

// x, y, x, y and so on.
Json Flat(const std::vector<voxel::Point>& points) {
  Json::array_t flat;
  flat.reserve(2 * points.size());
  for (const voxel::Point& point : points) {
    flat.emplace_back(ToDecimals(point.x, 3));
    flat.emplace_back(ToDecimals(point.y, 3));
  }
  return flat;
}

Json FrameJson(const voxel::Frame& frame, double level) {
  Json::array_t commands;
  for (const float command : frame.commands) commands.emplace_back(ToDecimals(command, 1));
  return {{"time", ToDecimals(frame.time, 4)}, {"corners", Flat(frame.corners)},
          {"commands", std::move(commands)},   {"centre", Flat({frame.centre})},
          {"level", ToDecimals(level, 3)},     {"distance", AsWritten(frame.distance)}};
}

}  // namespace

absl::StatusOr<voxel::Replay> ReplayCreature(const v1::Evolution& settings,
                                             const v1::Creature& creature, int64_t terrain) {
  DEME_RETURN_IF_ERROR(evolution::CheckCreature(creature, settings));
  const int terrains = std::max(1, settings.terrain_size());
  if (terrain < 0 || terrain >= terrains) {
    return absl::NotFoundError(
        absl::StrCat("there is no terrain ", terrain, "; they run from 0 to ", terrains - 1));
  }
  const double steps =
      (settings.settle_time() + settings.trial_time()) * settings.physics().physics_rate();
  if (steps * settings.width() * settings.height() > kMaxTrialWork) {
    return absl::OutOfRangeError("this trial has too many physics steps to replay");
  }
  const StandardFloatMode float_mode;
  Watch watch;
  return *voxel::ReplayTrial(evolution::TrialSettingsOf(settings), evolution::GenomeOf(creature),
                             {static_cast<int>(terrain), kMaxTrialFrames}, watch);
}

absl::StatusOr<std::string> TrialView(const v1::Evolution& settings, const v1::Creature& creature,
                                      int64_t terrain) {
  DEME_ASSIGN_OR_RETURN(const voxel::Replay replay, ReplayCreature(settings, creature, terrain));
  Json frames = Json::array();
  const Camera camera = CameraFor(replay, creature.body());
  for (size_t i = 0; i < replay.frames.size(); ++i) {
    frames.push_back(FrameJson(replay.frames[i], camera.levels[i]));
  }
  Json ground = Json::array();
  for (const std::vector<voxel::Point>& polygon : replay.ground) ground.push_back(Flat(polygon));

  const voxel::Outcome& outcome = replay.outcome;
  return JsonText({{"body", BodyRows(creature.body())},
                   {"fitness", AsWritten(outcome.fitness)},
                   {"valid", outcome.valid()},
                   {"cause", outcome.valid() ? Json() : Json(voxel::CauseName(outcome.invalid))},
                   {"fell", replay.fell},
                   {"origin", ToDecimals(camera.origin, 3)},
                   {"headroom", ToDecimals(camera.headroom, 3)},
                   {"settled_frame", replay.settled_frame},
                   {"frames", std::move(frames)},
                   {"ground", std::move(ground)}});
}

absl::StatusOr<std::string> EvaluationView(const std::string& creature_file) {
  DEME_ASSIGN_OR_RETURN(const v1::Creature creature, ReadCreature(creature_file, "creature"));
  return TrialView(evolution::FittedTo(creature, {}), creature, 0);
}

}  // namespace deme::views
