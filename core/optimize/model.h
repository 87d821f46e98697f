#pragma once

#include "core/model/model.h"

namespace deme {

// The key `optimize`: a model whose runs are searches over the keys of another.
const Model& OptimizeModel();

}  // namespace deme
