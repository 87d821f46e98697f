#pragma once

#include "core/model/model.h"

namespace deme {

const Model& CreaturesModel();

}  // namespace deme
