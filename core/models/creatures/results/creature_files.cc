#include "core/models/creatures/results/creature_files.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/experiment/change.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/files/trial_keys.h"

namespace deme::results {
namespace {

v1::Creature Carrying(const v1::Evolution& keys, v1::Creature creature) {
  if (keys.ByteSizeLong() > 0) *creature.mutable_settings() = keys;
  return creature;
}

// With its score and the trials that give it or, while it still awaits fresh trials, with no score.
v1::Creature ReportedCreature(const v1::EvolutionRecord::Champion& champion,
                              const v1::Evolution& settings, v1::Evolution keys) {
  if (champion.has_fresh_trials()) keys.clear_trials();
  if (champion.fresh_trials() > 1) keys.set_trials(champion.fresh_trials());
  if (champion.from_nudged_starts()) {
    input::FillDefaults(*keys.mutable_noise());
    keys.mutable_noise()->set_start(evolution::kNudge);
  }
  v1::Creature creature = Carrying(keys, champion.creature());
  creature.set_fitness(static_cast<float>(FitnessOf(champion)));
  if (AwaitsScore(champion, settings)) creature.clear_fitness();
  return creature;
}

}  // namespace

std::string CreaturePath(const v1::Block& block, int64_t run, const std::string& name) {
  const char* folder = name.starts_with('x') ? kArchiveFolder
                       : name == "last"      ? kPopulationsFolder
                                             : kChampionsFolder;
  return absl::StrCat(folder, "/c", block.condition(), "-r", block.first_replicate() + run, "-",
                      name, ".json");
}

bool AwaitsScore(const v1::EvolutionRecord::Champion& champion, const v1::Evolution& settings) {
  return evolution::NeedsFreshTrials(settings) && !champion.has_fresh_fitness();
}

std::string EliteName(const v1::EvolutionRecord::Elite& elite) {
  return absl::StrCat("x", elite.x(), "-y", elite.y());
}

v1::EvolutionRecord::Run StoredRun::SoFar() const {
  v1::EvolutionRecord::Run record = this->record();
  if (block.status == RunStatus::kDone) return record;
  // A run that is being extended still has these from its former end.
  record.clear_archive();
  record.clear_population();
  record.clear_best_episode();
  record.clear_fault();
  if (record.has_first()) ForgetEnd(*record.mutable_first());
  if (record.has_best()) ForgetEnd(*record.mutable_best());
  return record;
}

std::map<std::string, v1::Creature> CreaturesOf(const v1::EvolutionRecord::Run& run,
                                                const v1::Evolution& settings) {
  v1::Evolution keys =
      run.files_have_settings() ? evolution::TrialKeysOf(settings) : v1::Evolution();
  v1::Evolution of_one_trial = keys;
  of_one_trial.clear_noise();
  of_one_trial.clear_trials();
  if (!settings.checks()) keys = of_one_trial;

  std::map<std::string, v1::Creature> creatures;
  if (run.has_first()) creatures["first"] = ReportedCreature(run.first(), settings, keys);
  if (run.has_best()) creatures["best"] = ReportedCreature(run.best(), settings, keys);
  if (run.has_best_episode()) creatures["episode"] = Carrying(of_one_trial, run.best_episode());
  for (const auto& elite : run.archive())
    creatures[EliteName(elite)] = Carrying(keys, elite.creature());
  std::vector<v1::Creature> last;
  for (const v1::Creature& member : run.population()) last.push_back(Carrying(keys, member));
  std::ranges::stable_sort(last, std::greater(), [](const v1::Creature& creature) {
    return std::pair(creature.has_fitness(), creature.fitness());
  });
  if (!last.empty()) creatures["last"] = evolution::Together(std::move(last));
  return creatures;
}

bool IsCreatureFileName(const std::string& name) {
  std::string shape;
  for (const char letter : name) {
    if (!absl::ascii_isdigit(letter)) {
      shape += letter;
    } else if (!shape.ends_with('0')) {
      shape += '0';
    }
  }
  return shape == "c0-r0-first.json" || shape == "c0-r0-best.json" || shape == "c0-r0-x0-y0.json" ||
         shape == "c0-r0-last.json" || shape == "c0-r0-episode.json";
}

std::unique_ptr<Reader> CreatureWriter(const v1::Experiment& experiment,
                                       Reporting::FileOutput output) {
  return std::make_unique<RunVisitor>([with_elites = KeepsEliteFiles(experiment),
                                       output = std::move(output)](const StoredRun& run) {
    for (const auto& [name, creature] : CreaturesOf(run.SoFar(), run.settings)) {
      const std::string path = CreaturePath(run.block.block, run.index, name);
      if (with_elites || !path.starts_with(kArchiveFolder))
        DEME_RETURN_IF_ERROR(output(path, CreatureJson(creature)));
    }
    return absl::OkStatus();
  });
}

}  // namespace deme::results
