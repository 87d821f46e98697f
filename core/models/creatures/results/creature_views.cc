#include "core/models/creatures/results/creature_views.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/number_text.h"
#include "core/models/creatures/evolution/final.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/views/json.h"

namespace deme::views {
namespace {

Json Portrait(const v1::Body& body, float fitness) {
  return {{"body", BodyRows(body)}, {"fitness", AsWritten(fitness)}};
}

Json ChampionJson(const v1::EvolutionRecord::Champion& champion, const v1::Evolution& settings) {
  const v1::Creature creature = ReportedCreature(champion, settings);
  Json view = Portrait(creature.body(), creature.has_fitness() ? creature.fitness() : NAN);
  if (evolution::NeedsFreshTrials(settings))
    view["selected_fitness"] = AsWritten(champion.creature().fitness());
  view["generation"] = champion.generation();
  if (champion.has_fine_fitness()) {
    view["fine_fitness"] = AsWritten(champion.fine_fitness());
    view["step_sensitive"] = DoubtsAbout(champion).integrator;
  }
  if (champion.has_nudged_fitness()) {
    view["nudged_fitness"] = AsWritten(champion.nudged_fitness());
    view["deepest_penetration"] = AsWritten(champion.deepest_penetration());
  }
  view["flags"] = DoubtsAbout(champion).Sentences();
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

std::string ChampionsView(const v1::EvolutionRecord::Run& run, const v1::Evolution& settings) {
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
  return JsonText({{"first", run.has_first() ? ChampionJson(run.first(), settings) : Json()},
                   {"best", run.has_best() ? ChampionJson(run.best(), settings) : Json()},
                   {"lineage", std::move(lineage)},
                   {"archive", std::move(archive)}});
}

}  // namespace deme::views
