#include "core/models/creatures/results/creature_files.h"

#include <utility>

#include "absl/strings/ascii.h"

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

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    if (!block.last) return absl::OkStatus();
    const auto& runs = block.last->evolution().runs();
    for (int index = 0; index < runs.size(); ++index) {
      const v1::EvolutionRecord::Run& run = runs[index];
      if (run.has_first()) {
        DEME_RETURN_IF_ERROR(output_(CreaturePath(kChampionsFolder, block.block, index, "first"),
                                     run.first().creature()));
      }
      if (run.has_best()) {
        DEME_RETURN_IF_ERROR(output_(BestChampionPath(block.block, index), run.best().creature()));
      }
      if (!with_elites_ || block.status != RunStatus::kDone) continue;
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

std::string ElitePath(const v1::Block& block, int64_t run,
                      const v1::EvolutionRecord::Elite& elite) {
  return CreaturePath(kArchiveFolder, block, run, absl::StrCat("x", elite.x(), "-y", elite.y()));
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
  return shape == "c0-r0-first.json" || shape == "c0-r0-best.json" || shape == "c0-r0-x0-y0.json";
}

std::unique_ptr<Reader> CreatureWriter(const v1::Experiment& experiment, CreatureOutput output) {
  return std::make_unique<Creatures>(KeepsEliteFiles(experiment), std::move(output));
}

}  // namespace deme::results
