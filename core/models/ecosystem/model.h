#pragma once

#include "core/model/model.h"

namespace deme {

const Model& EcosystemModel();

}  // namespace deme
