// The list of models of a `deme` command that is built for the tests.

#include "core/model/registry.h"

#include "core/models/creatures/model.h"
#include "core/models/ecosystem/model.h"
#include "tests/walk/model/model.h"

namespace deme {

const std::vector<const Model*>& AllModels() {
  static const std::vector<const Model*> models = {&EcosystemModel(), &CreaturesModel(),
                                                   &WalkModel()};
  return models;
}

}  // namespace deme
