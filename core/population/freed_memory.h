#pragma once

#include <malloc.h>

#include "core/population/schedule.h"

namespace deme::population {

// A coordinator works on a run from one thread after another, and glibc keeps what was freed for
// the thread that took it. A large run would thus come to be held once for each of them.
inline void ReturnFreedMemory([[maybe_unused]] const Schedule& schedule) {
#ifdef __GLIBC__
  if (schedule.StateBytes() > int64_t{16} << 20) malloc_trim(0);
#endif
}

}  // namespace deme::population
