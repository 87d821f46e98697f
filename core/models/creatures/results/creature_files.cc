#include "core/models/creatures/results/creature_files.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/measures.h"

namespace deme::results {
namespace {

std::string CreaturePath(const char* folder, const v1::Block& block, int64_t run,
                         const std::string& which) {
  return absl::StrCat(folder, "/c", block.condition(), "-r", block.first_replicate() + run, "-",
                      which, ".json");
}

class Creatures final : public Reader {
 public:
  Creatures(bool with_elites, CreatureOutput output)
      : with_elites_(with_elites), output_(std::move(output)) {}

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override {
    if (!block.last) return absl::OkStatus();
    const v1::Evolution& settings = condition.settings.evolution();
    const auto& runs = block.last->evolution().runs();
    for (int index = 0; index < runs.size(); ++index) {
      const v1::EvolutionRecord::Run& run = runs[index];
      if (run.has_first()) {
        DEME_RETURN_IF_ERROR(output_(FirstChampionPath(block.block, index),
                                     ReportedCreature(run.first(), settings)));
      }
      if (run.has_best()) {
        DEME_RETURN_IF_ERROR(
            output_(BestChampionPath(block.block, index), ReportedCreature(run.best(), settings)));
      }
      if (block.status != RunStatus::kDone) continue;
      if (!run.population().empty()) {
        DEME_RETURN_IF_ERROR(
            output_(PopulationPath(block.block, index), evolution::Together(LastPopulation(run))));
      }
      if (!with_elites_) continue;
      for (const v1::EvolutionRecord::Elite& elite : run.archive()) {
        DEME_RETURN_IF_ERROR(output_(ElitePath(block.block, index, elite), elite.creature()));
      }
    }
    return absl::OkStatus();
  }

 private:
  bool with_elites_;
  CreatureOutput output_;
};

}  // namespace

std::string BestChampionPath(const v1::Block& block, int64_t run) {
  return CreaturePath(kChampionsFolder, block, run, "best");
}

std::string FirstChampionPath(const v1::Block& block, int64_t run) {
  return CreaturePath(kChampionsFolder, block, run, "first");
}

std::string PopulationPath(const v1::Block& block, int64_t run) {
  return CreaturePath(kPopulationsFolder, block, run, "last");
}

std::string ElitePath(const v1::Block& block, int64_t run,
                      const v1::EvolutionRecord::Elite& elite) {
  return CreaturePath(kArchiveFolder, block, run, absl::StrCat("x", elite.x(), "-y", elite.y()));
}

std::vector<v1::Creature> LastPopulation(const v1::EvolutionRecord::Run& run) {
  std::vector<v1::Creature> creatures(run.population().begin(), run.population().end());
  std::ranges::stable_sort(creatures, std::greater(), [](const v1::Creature& creature) {
    return std::pair(creature.has_fitness(), creature.fitness());
  });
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
         shape == "c0-r0-last.json";
}

std::unique_ptr<Reader> CreatureWriter(const v1::Experiment& experiment, CreatureOutput output) {
  return std::make_unique<Creatures>(KeepsEliteFiles(experiment), std::move(output));
}

}  // namespace deme::results
