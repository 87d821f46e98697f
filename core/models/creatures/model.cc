#include "core/models/creatures/model.h"

#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/evolution/simulator.h"
#include "core/models/creatures/files/schema.h"
#include "core/models/creatures/gym/proof.h"
#include "core/models/creatures/results/reporting.h"

namespace deme {
namespace {

std::vector<Proof> Proofs() {
  Proof proof{.engine = "creatures", .golden_hash = "1e2b5b768dfad1c82d6e2f6620194a1c"};
  proof.settings.set_version(1);
  proof.settings.mutable_evolution()->set_population(16);
  proof.settings.mutable_evolution()->set_generations(2);
  proof.settings.mutable_evolution()->add_terrain();
  // A whole search would take too long here.
  Proof tasks{.engine = "gym", .golden_hash = std::string(gym::kProofHash), .compute = [] {
                return gym::ComputeProof();
              }};
  tasks.settings.set_version(1);
  return {proof, tasks};
}

std::vector<Measure> Measures(const v1::Model& settings) {
  return EvolutionMeasures(settings.evolution());
}

}  // namespace

const Model& CreaturesModel() {
  static const Model model = {.name = "evolution",
                              .settings_type = v1::Evolution::descriptor(),
                              .simulator = EvolutionSimulator(),
                              .proofs = Proofs,
                              .measures = Measures,
                              .schema = CreaturesSchema(),
                              .reporting = CreaturesReporting(),
                              .progress_unit = "generations"};
  return model;
}

}  // namespace deme
