#pragma once

// Include before Highway. Its other targets would add compile time and no speed, and the scalable
// ones cannot keep vectors in arrays.
#define HWY_DISABLED_TARGETS \
  (~(HWY_SCALAR | HWY_EMU128 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON))
