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
  Proof proof{.engine = "ecosystem", .golden_hash = "05e19e89e6f53226819381dd80d84b14"};
  proof.settings.set_version(1);
  *proof.settings.mutable_ecosystem() = DefaultEcosystem();
  proof.settings.mutable_ecosystem()->set_days(30);
  v1::Ecosystem::Event& event = *proof.settings.mutable_ecosystem()->add_events();
  event.set_day(3);
  event.set_every(4);
  event.set_until(20);
  const auto put = [](auto& entry, const char* species, auto value) {
    entry.set_name(species);
    entry.set_value(value);
  };
  put(*event.add_add(), "titan", 5);
  put(*event.add_remove(), "seeker", 3);
  put(*event.add_remove_share(), "swift", 0.3);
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
                              .series_course = PopulationCourse,
                              .series_names = PopulationNames};
  return model;
}

}  // namespace deme
