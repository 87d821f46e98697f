#pragma once

#include "core/experiment/model_schema.h"

namespace deme::optimize {

const ModelSchema& SearchSchema();

}  // namespace deme::optimize
