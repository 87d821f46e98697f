#pragma once

#include "core/model/model.h"

namespace deme {

// A random walk on a line: a whole model in one folder, whose statistics have closed forms.
const Model& WalkModel();

}  // namespace deme
