#pragma once

#include "core/experiment/model_schema.h"

namespace deme {

const ModelSchema& EcosystemSchema();

}  // namespace deme
