// The 36 small matrix products of Winograd's method. Included once for each SIMD target.
#if defined(NEURAL_KERNELS_POINT_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_POINT_PRODUCTS_INL_H
#undef NEURAL_KERNELS_POINT_PRODUCTS_INL_H
#else
#define NEURAL_KERNELS_POINT_PRODUCTS_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/convolution/pixels-inl.h"
#include "kernels/convolution/winograd_layout.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

// out = left x right at each point. Unlike Multiply's factors, these have no zeros to skip, and are
// so small that looking for any would take much of the time.
struct PointProducts {
  const float* left;
  size_t left_point_stride;
  size_t left_row_stride;
  size_t left_term_stride;
  PointMatrices<const float> right;
  PointMatrices<float> out;
  size_t rows;
  size_t terms;
  size_t columns;
};

// One point's part of the three matrices, from some column on.
struct ProductPlace {
  const float* left;
  const float* right;
  float* out;
  const float* coming;  // The next point's right factor, which is fetched meanwhile.
};

// Does the rows from `row` on, in blocks of kRows x kVectors sums that stay in registers.
template <size_t kRows, size_t kVectors>
HWY_NOINLINE void MultiplyPointRows(const PointProducts& all, ProductPlace place, size_t row) {
  const size_t row_stride = all.left_row_stride;
  const size_t term_stride = all.left_term_stride;
  const size_t right_stride = all.right.row_stride;
  const size_t out_stride = all.out.row_stride;
  for (; row + kRows <= all.rows; row += kRows) {
    Vectors<kRows * kVectors> sums{};
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) sums[i] = All(0);
    const float* left = place.left + row * row_stride;
    const float* right = place.right;
    for (size_t terms = all.terms; terms > 0; --terms) {
      __builtin_prefetch(place.coming, 0, 2);
      place.coming += kLineFloats;
#pragma GCC unroll 32
      for (size_t i = 0; i < kRows * kVectors; ++i) {
        sums[i] = hn::MulAdd(All(left[i / kVectors * row_stride]),
                             LoadFloats(right + i % kVectors * kLanes), sums[i]);
      }
      left += term_stride;
      right += right_stride;
    }
    float* out = place.out + row * out_stride;
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      StoreFloats(sums[i], out + i / kVectors * out_stride + i % kVectors * kLanes);
    }
  }
  if constexpr (kRows > 1) {
    constexpr size_t kFewer = kRows == 6 ? 4 : kRows / 2;
    if (row < all.rows) MultiplyPointRows<kFewer, kVectors>(all, place, row);
  }
}

inline void MultiplyPoints(const PointProducts& all) {
  constexpr size_t kMostVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;
  const size_t columns = WholeLines(all.columns);
  for (size_t point = 0; point < kPoints; ++point) {
    for (size_t column = 0; column < columns;) {
      const float* right = all.right.At(0, column) + point * all.right.point_stride;
      const ProductPlace place = {all.left + point * all.left_point_stride, right,
                                  all.out.At(0, column) + point * all.out.point_stride,
                                  right + all.right.point_stride};
      // Only where a vector is a whole line can fewer than kMostVectors be left.
      if (kLanes < kLineFloats || column + kMostVectors * kLanes <= columns) {
        MultiplyPointRows<6, kMostVectors>(all, place, 0);
        column += kMostVectors * kLanes;
      } else if (column + 2 * kLanes <= columns) {
        MultiplyPointRows<8, 2>(all, place, 0);
        column += 2 * kLanes;
      } else {
        MultiplyPointRows<8, 1>(all, place, 0);
        column += kLanes;
      }
    }
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
