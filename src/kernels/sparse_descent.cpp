#include "kernels/sparse_descent.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse_descent.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/descend-inl.h"
#include "kernels/multiply_blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

// A strip of the slopes of the whole batch must about fit the first-level cache. With AVX-512,
// that would leave too few sums to hide the latency of a multiply-add.
constexpr size_t kMostBlocks = 2;
constexpr bool kStripFitsCache = kSparseVectors * kLanes <= 80;
constexpr size_t kLeastColumns = 64;

// The first rows of a batch stand for all. A wrong guess costs only time.
bool LooksSparse(const MatrixView<const float> inputs) {
  const size_t rows = std::min<size_t>(inputs.rows(), 4);
  size_t count = 0;
  for (size_t column = 0; column < inputs.columns(); column += kBlockTerms) {
    NonZeros non_zeros;
    const size_t terms = std::min(kBlockTerms, inputs.columns() - column);
    count += FindNonZeros({&inputs(0, column), rows, terms, inputs.stride(), 1}, non_zeros);
  }
  return count < kSparseBelow * rows * inputs.columns();
}

// For each input, which rows of the batch have it.
class InputUses {
 public:
  // Goes along the rows, since the batch has left the nearer caches by now.
  explicit InputUses(const MatrixView<const float> inputs) {
    const hn::ScalableTag<uint32_t> words;
    for (auto& word : uses_) std::fill_n(word.begin(), hwy::RoundUpTo(inputs.columns(), kLanes), 0);
    for (size_t row = 0; row < inputs.rows(); ++row) {
      const auto bit = hn::Set(words, 1U << row % 32);
      uint32_t* const uses = uses_[row / 32].data();
#pragma GCC unroll 4
      for (size_t i = 0; i < inputs.columns(); i += kLanes) {
        const auto is_zero = hn::RebindMask(words, LoadFloats(&inputs(row, i)) == All(0));
        hn::Store(hn::Load(words, uses + i) | hn::IfThenZeroElse(is_zero, bit), words, uses + i);
      }
    }
  }

  HWY_INLINE uint64_t Of(size_t input, size_t block) const {
    return uses_[2 * block][input] | uint64_t{uses_[2 * block + 1][input]} << 32U;
  }

 private:
  alignas(64) std::array<std::array<uint32_t, kMostSparseDescentRows>, 2 * kMostBlocks> uses_;
};

// Steps down to the instance that fits the strip. Views come by value so that the compiler knows
// that no store changes them.
template <size_t kVectors>
HWY_NOINLINE void DescendStrip(const Descent descent, const MatrixView<const float> inputs,
                               const InputUses& uses, const MatrixView<const float> slopes,
                               const MatrixView<float> weights) {
  if constexpr (kVectors > kVectorStep) {
    if (weights.columns() <= (kVectors - kVectorStep) * kLanes) {
      return DescendStrip<kVectors - kVectorStep>(descent, inputs, uses, slopes, weights);
    }
  }
  // With no gaps between its rows, the strip fills the cache's sets evenly and spans few pages.
  constexpr size_t kWidth = kVectors * kLanes;
  alignas(64) std::array<float, kMostBlocks * kBlockTerms * kWidth> packed;
  for (size_t row = 0; row < slopes.rows(); ++row) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kWidth; i += kLanes) {
      StoreFloats(LoadFloats(&slopes(row, i)), &packed[row * kWidth + i]);
    }
  }
  const bool decays = descent.keep != 1;
  for (size_t input = 0; input < weights.rows(); ++input) {
    const std::array<uint64_t, kMostBlocks> rows = {uses.Of(input, 0), uses.Of(input, 1)};
    if ((rows[0] | rows[1]) == 0 && !decays) continue;
    float* const weight = &weights(input, 0);
    std::array<Vector, kVectors> sums{};
#pragma GCC unroll 16
    for (size_t i = 0; i < kVectors; ++i) {
      sums[i] = All(0);
      if (i * kLanes % 16 == 0) __builtin_prefetch(weight + i * kLanes);
    }
#pragma GCC unroll 2
    for (size_t block = 0; block < kMostBlocks; ++block) {
      if (rows[block] == 0) continue;
      const float* values = &inputs(block * kBlockTerms, input);
      asm("" : "+r"(values));  // Otherwise g++ works this address out again for each term.
      for (uint64_t left = rows[block]; left != 0; left &= left - 1) {
        const size_t row = std::countr_zero(left);
        const Vector value = All(values[row * inputs.stride()]);
        const float* slope = &packed[block * kBlockTerms * kWidth] + row * kWidth;
        // Keeps the address in one register: on Intel's cores, base plus index costs a second slot.
        asm("" : "+r"(slope));
#pragma GCC unroll 16
        for (size_t i = 0; i < kVectors; ++i) {
          sums[i] = hn::MulAdd(value, LoadFloats(slope + i * kLanes), sums[i]);
        }
      }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < kVectors; ++i) Descend(descent, sums[i], weight + i * kLanes);
  }
}

}  // namespace

bool TrySparseDescent(Descent descent, MatrixView<const float> inputs,
                      MatrixView<const float> slopes, PanelView<float> weights) {
  const bool fits = kStripFitsCache && inputs.rows() <= kMostBlocks * kBlockTerms &&
                    weights.rows() <= kMostSparseDescentRows && weights.columns() >= kLeastColumns;
  if (!fits || !LooksSparse(inputs)) return false;
  const InputUses uses(inputs);
  for (size_t column = 0, width = 0; column < weights.columns(); column += width) {
    const MatrixView<float> panel = weights.PanelFrom(column);
    width = std::min(NextStripVectors(panel.columns(), kSparseVectors) * kLanes, panel.columns());
    DescendStrip<kSparseVectors>(descent, inputs, uses, slopes.Columns(column, column + width),
                                 panel.Columns(0, width));
  }
  return true;
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(TrySparseDescent);

bool TrySparseDescent(Descent descent, MatrixView<const float> inputs,
                      MatrixView<const float> slopes, PanelView<float> weights) {
  return HWY_DYNAMIC_DISPATCH(TrySparseDescent)(descent, inputs, slopes, weights);
}

}  // namespace neural::kernels
#endif
