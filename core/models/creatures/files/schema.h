#pragma once

#include <string>
#include <vector>

#include "core/experiment/model_schema.h"

namespace deme {

const ModelSchema& CreaturesSchema();

// Null unless `field` holds a creature, a body or worlds.
const input::FileForm* CreatureFileForm(const input::Field* field);
std::vector<std::string> TaskNames();

}  // namespace deme
