// The last step of every optimizer. Highway includes it once for each SIMD target.
#if defined(NEURAL_KERNELS_DESCEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_DESCEND_INL_H
#undef NEURAL_KERNELS_DESCEND_INL_H
#else
#define NEURAL_KERNELS_DESCEND_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/update.h"
#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

HWY_INLINE void Descend(Descent descent, Vector direction, float* weights) {
  const Vector kept = All(descent.keep) * LoadFloats(weights);
  StoreFloats(hn::NegMulAdd(All(descent.rate), direction, kept), weights);
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
