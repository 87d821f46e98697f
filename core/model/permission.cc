#include "core/model/permission.h"

#include <atomic>

namespace deme {
namespace {

std::atomic<bool> programs_allowed = false;

}  // namespace

void AllowPrograms() { programs_allowed = true; }
bool ProgramsAllowed() { return programs_allowed; }

}  // namespace deme
