#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace neural::testing {

// Runs `check` with the kernels on each SIMD target that this machine has.
template <typename Check>
void OnEveryTarget(const Check& check) {
  hwy::SetSupportedTargetsForTest(0);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace neural::testing
