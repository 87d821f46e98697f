#pragma once

#include <malloc.h>

#include <cstdint>

namespace deme {

// Comes before work on something of this size. A coordinator does such work on one thread after
// another, and glibc keeps what was freed for the thread that took it, so that a large thing would
// come to be held once for each of them.
inline void MakeRoomFor([[maybe_unused]] int64_t bytes) {
#ifdef __GLIBC__
  if (bytes > int64_t{8} << 20) malloc_trim(0);
#endif
}

}  // namespace deme
