#include "core/models/creatures/results/creature_views.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/number_text.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/results/creature_files.h"
#include "core/views/json.h"

namespace deme::views {
namespace {

Json Portrait(const v1::Body& body, float fitness) {
  return {{"body", BodyRows(body)}, {"fitness", AsWritten(fitness)}};
}

}  // namespace

Json ChampionJson(const v1::EvolutionRecord::Champion& champion, const v1::Evolution& settings) {
  Json view = Portrait(champion.creature().body(), results::AwaitsScore(champion, settings)
                                                       ? NAN
                                                       : static_cast<float>(FitnessOf(champion)));
  if (settings.checks() || evolution::NeedsFreshTrials(settings))
    view["selected_fitness"] = AsWritten(champion.creature().fitness());
  if (champion.has_fresh_fitness()) {
    view["fresh_trials"] =
        champion.has_fresh_trials() ? champion.fresh_trials() : settings.champion_trials();
    view["noiseless_fitness"] = AsWritten(champion.noiseless_fitness());
    view["fresh_invalid_share"] = AsWritten(champion.fresh_invalid_share());
  }
  for (int i = 0; i < champion.measures_size(); ++i)
    view["measures"][std::string(settings.rules().measures(i).name())] =
        AsWritten(champion.measures(i));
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
                   {"best_episode", run.has_best_episode() ? Portrait(run.best_episode().body(),
                                                                      run.best_episode().fitness())
                                                           : Json()},
                   {"fault", run.has_fault() ? Json(run.fault()) : Json()},
                   {"lineage", std::move(lineage)},
                   {"archive", std::move(archive)}});
}

}  // namespace deme::views
