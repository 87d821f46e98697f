#include "core/base/version.h"

namespace deme {

std::string ProgramVersion() { return DEME_VERSION; }

}  // namespace deme
