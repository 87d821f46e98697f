#pragma once

// Include this before Highway. Other instruction sets would add compile time and no speed, or have
// vectors of no fixed size.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
