// Powers of two, and what is made of them. Highway includes it once for each SIMD target.
#if defined(NEURAL_KERNELS_TRANSFORMER_POWERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_TRANSFORMER_POWERS_INL_H
#undef NEURAL_KERNELS_TRANSFORMER_POWERS_INL_H
#else
#define NEURAL_KERNELS_TRANSFORMER_POWERS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

// The coefficients come highest first. Those below are fitted for the least largest error.
template <typename... Lower>
HWY_INLINE Vector Polynomial(Vector x, float highest, Lower... lower) {
  Vector sum = All(highest);
  ((sum = hn::MulAdd(sum, x, All(lower))), ...);
  return sum;
}

// 2^x for x from -126 to 0, to a relative 2e-7.
HWY_INLINE Vector PowerOfTwo(Vector x) {
  const hn::ScalableTag<uint32_t> words;
  // Adding this rounds to a whole number, and leaves that number in the lowest bits.
  const Vector rounder = All(0x1.8p23F);
  const Vector whole = x + rounder;
  // NOLINTBEGIN(modernize-use-std-numbers): the fit is near ln 2, and better than it.
  const Vector power = Polynomial(x - (whole - rounder), 0.00132647498F, 0.00967152061F,
                                  0.0555073376F, 0.24022242F, 0.693146978F, 1.0F);
  // NOLINTEND(modernize-use-std-numbers)
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(words, whole));
  return hn::BitCast(kFloats, hn::Add(hn::BitCast(words, power), exponent));
}

// The exact GELU to 2e-7. Without its slope it needs no division: the polynomial is the logarithm
// of the normal distribution's tail, which is as good as 0 from 6 on.
HWY_INLINE Vector GeluValue(Vector x) {
  const Vector distance = hn::Min(hn::Abs(x), All(6));
  const Vector tail =
      PowerOfTwo(Polynomial(distance, 2.79812705e-05F, -0.000722887969F, 0.00792236201F,
                            -0.053156141F, -0.458971017F, -1.1511338F, -1.0F));
  return hn::NegMulAdd(distance, tail, hn::Max(x, All(0)));
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
