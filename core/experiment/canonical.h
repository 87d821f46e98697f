#pragma once

// What can be said of the value of a key in its canonical spelling, as the binder or the writer
// gives it.

#include <string>

#include "core/experiment/formats/node.h"
#include "core/experiment/key_path.h"

namespace deme::input {

// Its cell in a table.
std::string LabelOf(const KeyPath& key, const Node& canonical);

// Without what cannot affect results, such as the names of the files that it came from. Designs
// within it stay as they are.
Node WithoutNotes(const KeyPath& key, Node canonical);

}  // namespace deme::input
