#include "core/models/ecosystem/model.h"

#include "core/models/ecosystem/files/schema.h"
#include "core/models/ecosystem/results/reporting.h"
#include "core/models/ecosystem/runs/measures.h"
#include "core/models/ecosystem/runs/series.h"
#include "core/models/ecosystem/runs/simulator.h"
#include "core/models/ecosystem/runs/species.h"

namespace deme {
namespace {

std::vector<Proof> Proofs() {
  Proof proof{.engine = "ecosystem", .golden_hash = "2303b9644de304ceb4f5855746b87cd5"};
  proof.settings.set_version(1);
  *proof.settings.mutable_ecosystem() = DefaultEcosystem();
  proof.settings.mutable_ecosystem()->set_days(30);
  return {proof};
}

std::vector<Measure> Measures(const v1::Model& settings) {
  return EcosystemMeasures(settings.ecosystem());
}

}  // namespace

const Model& EcosystemModel() {
  static const Model model = {.name = "ecosystem",
                              .settings_type = v1::Ecosystem::descriptor(),
                              .simulator = EcosystemSimulator(),
                              .proofs = Proofs,
                              .measures = Measures,
                              .schema = EcosystemSchema(),
                              .reporting = EcosystemReporting(),
                              .series_value = PopulationOnDay,
                              .series_names = PopulationNames};
  return model;
}

}  // namespace deme
