#pragma once

namespace deme {

// Lets this process run users' programs from now on. Until then, every task that would is refused.
void AllowPrograms();
bool ProgramsAllowed();

}  // namespace deme
