#include "core/models/creatures/results/creature_views.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/number_text.h"
#include "core/model/measure.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/camera.h"
#include "core/models/creatures/results/champions.h"
#include "core/views/json.h"

namespace deme::views {
namespace {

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

Json Portrait(const v1::Body& body, float fitness) {
  return {{"body", BodyRows(body)}, {"fitness", AsWritten(fitness)}};
}

Json ChampionJson(const v1::EvolutionRecord::Champion& champion) {
  Json view = Portrait(champion.creature().body(), champion.creature().fitness());
  view["generation"] = champion.generation();
  if (champion.has_fine_fitness()) {
    view["fine_fitness"] = AsWritten(champion.fine_fitness());
    view["step_sensitive"] = IsStepSensitive(champion);
  }
  return view;
}

}  // namespace

std::vector<std::vector<int>> BodyRows(const v1::Body& body) {
  std::vector<std::vector<int>> rows;
  for (size_t cell = 0; cell < body.cells().size(); ++cell) {
    if (cell % body.width() == 0) rows.emplace_back();
    rows.back().push_back(body.cells()[cell]);
  }
  return rows;
}

std::string RunView(const v1::EvolutionRecord::Run& run) {
  Json lineage = Json::array();
  for (const v1::EvolutionRecord::Ancestor& ancestor : run.best().lineage()) {
    lineage.push_back(Portrait(ancestor.body(), ancestor.fitness()));
    lineage.back()["generation"] = ancestor.generation();
  }
  Json archive = Json::array();
  for (const v1::EvolutionRecord::Elite& elite : run.archive()) {
    archive.push_back(Portrait(elite.creature().body(), elite.creature().fitness()));
    archive.back()["x"] = elite.x();
    archive.back()["y"] = elite.y();
  }
  return JsonText({{"first", run.has_first() ? ChampionJson(run.first()) : Json()},
                   {"best", run.has_best() ? ChampionJson(run.best()) : Json()},
                   {"lineage", std::move(lineage)},
                   {"archive", std::move(archive)}});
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

}  // namespace deme::views
