#include "core/models/models.h"

#include "core/evolution/evolution_model.h"
#include "core/foraging/ecosystem_model.h"
#include "core/math/float_mode.h"

namespace deme {

absl::StatusOr<const Model*> ModelFor(const v1::Model& settings) {
  if (settings.version() == 1 && settings.has_ecosystem()) return &EcosystemModel();
  if (settings.version() == 1 && settings.has_evolution()) return &EvolutionModel();
  return absl::InvalidArgumentError(absl::StrCat(
      "model_version: this program does not have version ", settings.version(), " of that model"));
}

std::string ModelName(const v1::Experiment& experiment) {
  return experiment.has_ecosystem() ? "ecosystem" : "evolution";
}

absl::StatusOr<v1::TaskResult> Execute(const v1::Task& task, Watch& watch) {
  const StandardFloatMode float_mode;
  DEME_ASSIGN_OR_RETURN(const Model* model,
                        ModelFor(task.has_block() ? task.block().model() : task.piece().model()));
  if (!task.has_block()) return model->ComputePiece(task.piece(), watch);
  DEME_ASSIGN_OR_RETURN(v1::TaskResult result, model->Advance(task.block(), watch));
  if (!result.stretch().failure().empty()) return absl::OutOfRangeError(result.stretch().failure());
  return result;
}

}  // namespace deme
