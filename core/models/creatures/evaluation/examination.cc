#include "core/models/creatures/evaluation/examination.h"

#include <nlohmann/json.hpp>

#include "core/base/number_text.h"
#include "core/models/creatures/evolution/task_settings.h"

namespace deme::evolution {
namespace {

using Json = nlohmann::ordered_json;

void AddResult(const std::string& prefix, const TrialResult& result, Json& json) {
  json[prefix + "fitness"] = ScoreAsWritten(result.fitness, result);
  json[prefix + "valid"] = result.valid();
  json[prefix + "cause"] = result.valid() ? Json() : Json(result.cause());
  json[prefix + "time"] = result.valid() ? Json() : Json(AsWritten(result.invalid_time));
  json[prefix + "reached"] = ScoreAsWritten(result.reached, result);
}

}  // namespace

absl::StatusOr<std::vector<Examination>> Examine(const std::vector<Trial>& trials,
                                                 const TrialSetup& setup, bool with_checks) {
  Watch watch;
  const auto physics = Physics::For(setup);
  std::vector<Trial> fresh = trials;
  if (setup.trials_vary()) {
    for (Trial& trial : fresh) trial.number = kFirstFreshTrial;
  }
  DEME_ASSIGN_OR_RETURN(const auto scores,
                        TryRepeatedly(*physics, std::move(fresh), setup.trials, watch));
  std::vector<Checks> checks(trials.size());
  if (with_checks) {
    DEME_ASSIGN_OR_RETURN(checks, Check(*physics, trials, watch));
  }
  std::vector<Examination> examinations;
  for (size_t i = 0; i < trials.size(); ++i) examinations.push_back({scores[i], checks[i]});
  return examinations;
}

double ScoreAsWritten(double score, const TrialResult& result) {
  return result.episode ? score : AsWritten(static_cast<float>(score));
}

absl::StatusOr<Json> ExaminationJson(const Trial& trial, const TrialSetup& setup) {
  DEME_ASSIGN_OR_RETURN(const auto whole, Examine({trial}, setup, /*with_checks=*/true));
  const Examination& examination = whole.front();
  const auto& [score, checks] = examination;
  Json json;
  AddResult("", score.result, json);
  if (setup.trials_vary()) {
    json.update({{"trials", score.trials},
                 {"invalid_trials", score.invalid_trials},
                 {"sd", ScoreAsWritten(score.sd, score.result)},
                 {"noiseless_fitness", AsWritten(FitnessOrNan(checks.plain))}});
  }
  // Of several episodes, this is the one that replays and exports show.
  if (const auto& episode = checks.plain.episode) {
    json.update({{"task", std::string(setup.scene->task().name)},
                 {"steps", episode->steps},
                 {"ended", episode->ended},
                 {"ending", episode->ending.empty() ? Json() : Json(episode->ending)},
                 {"draws", episode->draws},
                 {"nudged_fitness", AsWritten(static_cast<float>(checks.second.fitness))},
                 {"deepest_penetration", episode->deepest_penetration},
                 {"episode_score", episode->score}});
    const std::vector<double>& measures = score.result.episode->measures;
    for (size_t i = 0; i < measures.size(); ++i)
      json["measures"][setup.scene->task().measures[i].name] = measures[i];
  } else {
    AddResult("fine_", checks.second, json);
    json["step_sensitive"] = examination.doubts().integrator;
  }
  json["physics_version"] = setup.scene ? kTaskPhysicsVersion : voxel::kPhysicsVersion;
  json["flags"] = examination.doubts().Sentences();
  for (int terrain = 0; setup.terrain_count() > 1 && terrain < setup.terrain_count(); ++terrain) {
    DEME_ASSIGN_OR_RETURN(const auto alone,
                          Examine({trial}, setup.OnTerrain(terrain), /*with_checks=*/false));
    AddResult("", alone.front().score.result, json["terrains"].emplace_back());
  }
  return json;
}

}  // namespace deme::evolution
