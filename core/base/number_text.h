#pragma once

#include <string>

namespace deme {

// The shortest text that reads back as exactly `value`, in any locale. NaN gives an empty text.
std::string NumberText(double value);
std::string NumberText(float value);

// The double that reads like `value` does: 0.1f gives 0.1, not 0.10000000149. For JSON.
double AsWritten(float value);

}  // namespace deme
