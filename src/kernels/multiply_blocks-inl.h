// Prepares the blocks that products work on. Highway includes it once for each SIMD target.
#if defined(NEURAL_KERNELS_MULTIPLY_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURAL_KERNELS_MULTIPLY_BLOCKS_INL_H
#undef NEURAL_KERNELS_MULTIPLY_BLOCKS_INL_H
#else
#define NEURAL_KERNELS_MULTIPLY_BLOCKS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "kernels/multiply.h"
#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

// A block of the left factor stays in the second-level cache, and the strip of the right factor
// that meets it in the first.
constexpr size_t kBlockRows = 256;
constexpr size_t kBlockTerms = 64;

// A sparse kernel has the sums of a single row, in so many registers.
constexpr size_t kSparseVectors = 10;

// Strips are a whole number of these vectors wide, which never reaches past the padding.
constexpr size_t kVectorStep = kLanes < 16 ? 2 : 1;

// A sparse kernel loads a vector for every multiply-add, so it wins only below this share of
// non-zero values.
constexpr double kSparseBelow = 0.7;

// Strips of nearly equal width: a thin one left over would have too few sums.
inline size_t NextStripVectors(size_t columns_left, size_t most_vectors) {
  const size_t steps = hwy::DivCeil(columns_left, kVectorStep * kLanes);
  return hwy::DivCeil(steps, hwy::DivCeil(steps, most_vectors / kVectorStep)) * kVectorStep;
}

// The left factor is read one value at a time, so to transpose it is only to swap its strides.
struct Left {
  const float* values;
  size_t rows;
  size_t terms;
  size_t row_stride;
  size_t term_stride;

  static Left Of(LeftFactor factor) {
    const MatrixView<const float> view = factor.values;
    return factor.transposed ? Left{view.data(), view.columns(), view.rows(), 1, view.stride()}
                             : Left{view.data(), view.rows(), view.columns(), view.stride(), 1};
  }
  HWY_INLINE const float* At(size_t row, size_t term) const {
    return values + row * row_stride + term * term_stride;
  }
};

// For each row of a block, a bit for each term.
using NonZeros = std::array<uint64_t, kBlockRows>;

// Of up to 64 neighbouring values, which are zero.
HWY_INLINE uint64_t ZerosAlong(const float* values, size_t count) {
  uint64_t zeros = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < kBlockTerms; i += kLanes) {
    if (i >= count) break;
    uint64_t bits = 0;
    hn::StoreMaskBits(kFloats, hn::Eq(LoadFloats(values + i), All(0)),
                      reinterpret_cast<uint8_t*>(&bits));
    zeros |= bits << i;
  }
  return zeros;
}

// For each lane: of up to 32 values `stride` apart, which are zero.
HWY_INLINE std::array<uint32_t, kLanes> ZerosAcross(const float* values, size_t stride,
                                                    size_t count) {
  const hn::ScalableTag<uint32_t> words;
  auto bits = hn::Zero(words);
#pragma GCC unroll 4
  for (size_t i = count; i-- > 0;) {
    const auto is_zero = hn::Eq(LoadFloats(values + i * stride), All(0));
    // A true lane is -1, so this shifts a 1 in.
    bits = hn::Sub(hn::Add(bits, bits), hn::BitCast(words, hn::VecFromMask(kFloats, is_zero)));
  }
  std::array<uint32_t, kLanes> zeros;
  hn::StoreU(bits, words, zeros.data());
  return zeros;
}

// Returns how many there are.
inline size_t FindNonZeros(const Left left, NonZeros& non_zeros) {
  if (left.term_stride == 1) {
    for (size_t row = 0; row < left.rows; ++row) {
      non_zeros[row] = ~ZerosAlong(left.At(row, 0), left.terms);
    }
  } else {
    // In two halves, which share the middle term of an odd number.
    const size_t half = (left.terms + 1) / 2;
    const size_t second = left.terms - half;
    for (size_t row = 0; row < left.rows; row += kLanes) {
      const auto low = ZerosAcross(left.At(row, 0), left.term_stride, half);
      const auto high = ZerosAcross(left.At(row, second), left.term_stride, half);
      for (size_t i = 0; i < kLanes; ++i)
        non_zeros[row + i] = ~(low[i] | uint64_t{high[i]} << second);
    }
  }
  size_t count = 0;
  for (size_t row = 0; row < left.rows; ++row) {
    non_zeros[row] &= ~uint64_t{0} >> (kBlockTerms - left.terms);
    count += std::popcount(non_zeros[row]);
  }
  return count;
}

// Makes the first `width` rows the columns of `packed`. The last row stands in for missing ones.
inline void PackTransposed(const MatrixView<const float> rows, size_t width, float* packed) {
  const auto row = [&](size_t index) { return &rows(std::min(index, rows.rows() - 1), 0); };
#if HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < width; ++i) {
    for (size_t term = 0; term < rows.columns(); ++term) packed[term * width + i] = row(i)[term];
  }
#else
  const hn::Full128<float> four;
  for (size_t i = 0; i < width; i += 4) {
    const std::array<const float*, 4> from = {row(i), row(i + 1), row(i + 2), row(i + 3)};
    for (size_t term = 0; term < rows.columns(); term += 4) {
      const auto a = hn::LoadU(four, from[0] + term);
      const auto b = hn::LoadU(four, from[1] + term);
      const auto c = hn::LoadU(four, from[2] + term);
      const auto d = hn::LoadU(four, from[3] + term);
      const auto ac_low = hn::InterleaveLower(four, a, c);
      const auto bd_low = hn::InterleaveLower(four, b, d);
      const auto ac_high = hn::InterleaveUpper(four, a, c);
      const auto bd_high = hn::InterleaveUpper(four, b, d);
      float* to = packed + term * width + i;
      hn::Store(hn::InterleaveLower(four, ac_low, bd_low), four, to);
      hn::Store(hn::InterleaveUpper(four, ac_low, bd_low), four, to + width);
      hn::Store(hn::InterleaveLower(four, ac_high, bd_high), four, to + 2 * width);
      hn::Store(hn::InterleaveUpper(four, ac_high, bd_high), four, to + 3 * width);
    }
  }
#endif
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
