#include "core/models/creatures/evolution/simulator.h"

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/problem.h"
#include "core/models/creatures/evolution/record.h"
#include "core/models/creatures/evolution/record_check.h"
#include "core/models/creatures/evolution/settings_check.h"
#include "core/population/simulator.h"

namespace deme {
namespace {

class CreatureSimulator final : public population::SearchSimulator {
 public:
  absl::Status Validate(const v1::Model& settings) const override {
    return evolution::CheckSettings(settings.evolution());
  }

  std::unique_ptr<population::Problem> MakeProblem(const v1::Model& settings) const override {
    return evolution::MakeProblem(settings.evolution(), *evolution::SetupOf(settings.evolution()));
  }

  absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                           const v1::Stretch& stretch) const override {
    return evolution::CheckRecord(settings.evolution(),
                                  population::Schedule(*MakeProblem(settings)), record, stretch);
  }

  void LeaveAsStored(const v1::Stretch& stored, v1::Stretch& computed) const override {
    evolution::LeaveAsStored(stored.evolution(), *computed.mutable_evolution());
  }
};

}  // namespace

const Simulator& EvolutionSimulator() {
  static const CreatureSimulator simulator;
  return simulator;
}

}  // namespace deme
