// Included once for each of Highway's targets.
#if defined(NEURAL_KERNELS_MASK_BITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_MASK_BITS_INL_H
#undef NEURAL_KERNELS_MASK_BITS_INL_H
#else
#define NEURAL_KERNELS_MASK_BITS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

// A bit for each of at most 64 lanes, the first in the lowest.
template <typename Tag>
HWY_INLINE uint64_t BitsOfMask(Tag tag, hwy::HWY_NAMESPACE::Mask<Tag> mask) {
  uint64_t bits = 0;
  hwy::HWY_NAMESPACE::StoreMaskBits(tag, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
