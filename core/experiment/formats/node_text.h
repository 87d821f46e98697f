#pragma once

#include <string>

#include "core/experiment/formats/node.h"

namespace deme::input {

// On one line.
std::string CompactJson(const Node& node);

// Indented, with a final line break. Short lists and mappings of scalars stay on one line.
std::string IndentedJson(const Node& node);
std::string IndentedYaml(const Node& mapping);

}  // namespace deme::input
