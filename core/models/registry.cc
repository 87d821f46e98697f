// The only list of deme's models.

#include "core/model/registry.h"

#include "core/models/creatures/episode/model.h"
#include "core/models/creatures/model.h"
#include "core/models/ecosystem/model.h"
#include "core/models/program/model.h"
#include "core/optimize/model.h"

namespace deme {

const std::vector<const Model*>& AllModels() {
  static const std::vector<const Model*> models = {
      &EcosystemModel(), &EpisodeModel(), &CreaturesModel(), &ProgramModel(), &OptimizeModel()};
  return models;
}

}  // namespace deme
