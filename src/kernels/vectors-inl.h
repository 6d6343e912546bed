// The names that all kernels use for vectors. Highway includes it once for each SIMD target.
#if defined(NEURAL_KERNELS_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_VECTORS_INL_H
#undef NEURAL_KERNELS_VECTORS_INL_H
#else
#define NEURAL_KERNELS_VECTORS_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
using Vector = hn::Vec<hn::ScalableTag<float>>;

HWY_INLINE Vector All(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Vector LoadFloats(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void StoreFloats(Vector values, float* to) { hn::StoreU(values, kFloats, to); }

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
