#pragma once

#include <string>

#include "core/experiment/key_path.h"
#include "core/model/model.h"

namespace deme::input {

// Says that `section` has no key `name`, and which one was probably meant. That is never a key of
// another model than the section's or, at the top of a file, than `subject`.
std::string UnknownKey(const std::string& name, const KeyPath& section,
                       const Model* subject = nullptr);

}  // namespace deme::input
