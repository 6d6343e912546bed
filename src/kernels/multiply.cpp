#include "kernels/multiply.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/multiply.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/multiply_blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

// Sums are kept in registers, and must be many enough to hide the latency of a multiply-add. The
// dense kernel shares each load of `right` among six rows.
constexpr bool kHas32Registers = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64;
constexpr size_t kDenseRows = 6;
constexpr size_t kDenseVectors = kHas32Registers ? 4 : 2;

// Some columns of a block's product.
struct Strip {
  Left left;
  const float* right;
  size_t right_stride;
  const float* start;  // What the sums begin with; null for zeros.
  size_t start_stride;
  float* out;
  size_t out_stride;
};

template <size_t kRows, size_t kVectors>
class Sums {
 public:
  HWY_INLINE Sums(const Strip& strip, size_t row) : strip_(strip), row_(row) {
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      const size_t offset = (row + i / kVectors) * strip.start_stride + i % kVectors * kLanes;
      sums_[i] = strip.start ? LoadFloats(strip.start + offset) : All(0);
    }
  }

  HWY_INLINE void AddTerm(size_t term) {
    const float* right = strip_.right + term * strip_.right_stride;
    // Keeps the address in one register: on Intel's cores, base plus index costs a second slot.
    if constexpr (kRows == 1) asm("" : "+r"(right));
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      sums_[i] = hn::MulAdd(All(*strip_.left.At(row_ + i / kVectors, term)),
                            LoadFloats(right + i % kVectors * kLanes), sums_[i]);
    }
  }

  HWY_INLINE void Store() const {
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      const size_t offset = (row_ + i / kVectors) * strip_.out_stride + i % kVectors * kLanes;
      StoreFloats(sums_[i], strip_.out + offset);
    }
  }

 private:
  const Strip& strip_;
  size_t row_;
  // Without the braces g++ calls the array's own constructor, which lacks the NEON target.
  std::array<Vector, kRows * kVectors> sums_{};
};

// Each kernel steps down to the instance that fits what is left. They take the strip by value so
// that the compiler knows that no store changes it.
template <size_t kRows, size_t kVectors>
HWY_NOINLINE void MultiplyDense(const Strip strip, size_t vectors, size_t row) {
  if constexpr (kVectors > kVectorStep) {
    if (vectors < kVectors) {
      return MultiplyDense<kRows, kVectors - kVectorStep>(strip, vectors, row);
    }
  }
  for (; row + kRows <= strip.left.rows; row += kRows) {
    Sums<kRows, kVectors> sums(strip, row);
#pragma GCC unroll 2
    for (size_t term = 0; term < strip.left.terms; ++term) sums.AddTerm(term);
    sums.Store();
  }
  if constexpr (kRows > 1) {
    constexpr size_t kFewer = kRows > 2 ? kRows - 2 : 1;
    if (row < strip.left.rows) MultiplyDense<kFewer, kVectors>(strip, vectors, row);
  }
}

template <size_t kVectors>
HWY_NOINLINE void MultiplySparse(const Strip strip, size_t vectors, const NonZeros& non_zeros) {
  if constexpr (kVectors > kVectorStep) {
    if (vectors < kVectors) {
      return MultiplySparse<kVectors - kVectorStep>(strip, vectors, non_zeros);
    }
  }
  for (size_t row = 0; row < strip.left.rows; ++row) {
    if (non_zeros[row] == 0 && strip.start == strip.out) continue;
    Sums<1, kVectors> sums(strip, row);
    for (uint64_t terms = non_zeros[row]; terms != 0; terms &= terms - 1) {
      sums.AddTerm(std::countr_zero(terms));
    }
    sums.Store();
  }
}

// Whether the sparse kernel is the faster one for this block. If so, `non_zeros` is filled.
bool ChooseSparse(const Left& left, size_t columns, NonZeros& non_zeros) {
  const bool few_rows = left.rows < kDenseRows / 2;
  if (!few_rows && columns <= kDenseVectors * kLanes) return false;
  const size_t count = FindNonZeros(left, non_zeros);
  return few_rows || count < kSparseBelow * left.rows * left.terms;
}

// out = start + left x right, for a block of `left`. A start with a stride of 0 is a bias.
void MultiplyBlock(Left left, RightFactor right, MatrixView<const float> start,
                   MatrixView<float> out) {
  NonZeros non_zeros;
  const bool sparse = ChooseSparse(left, out.columns(), non_zeros);
  const size_t most_vectors = sparse ? kSparseVectors : kDenseVectors;
  HWY_ALIGN_MAX std::array<float, kBlockTerms * kSparseVectors * kLanes> packed;
  for (size_t column = 0, vectors = 0; column < out.columns(); column += vectors * kLanes) {
    MatrixView<const float> panel;
    if (right.transposed) {
      vectors = NextStripVectors(out.columns() - column, most_vectors);
      panel = {packed.data(), left.terms, vectors * kLanes};
      right.values.Rows(column, out.columns())
          .ForEachPanel([&](size_t term, MatrixView<const float> rows) HWY_ATTR {
            PackTransposed(rows, panel.columns(), &packed[term * panel.columns()]);
          });
    } else {
      panel = right.values.PanelFrom(column);
      vectors = NextStripVectors(panel.columns(), most_vectors);
    }
    const Strip strip = {.left = left,
                         .right = panel.data(),
                         .right_stride = panel.stride(),
                         .start = start.data() ? start.data() + column : nullptr,
                         .start_stride = start.stride(),
                         .out = &out(0, column),
                         .out_stride = out.stride()};
    if (sparse) {
      MultiplySparse<kSparseVectors>(strip, vectors, non_zeros);
    } else {
      MultiplyDense<kDenseRows, kDenseVectors>(strip, vectors, 0);
    }
  }
}

void Multiply(LeftFactor left, RightFactor right, const float* bias, MatrixView<float> out) {
  const Left whole = Left::Of(left);
  for (size_t row = 0; row < whole.rows; row += kBlockRows) {
    const MatrixView<float> sums = out.Rows(row, std::min(row + kBlockRows, whole.rows));
    for (size_t term = 0; term < whole.terms; term += kBlockTerms) {
      const size_t end = std::min(term + kBlockTerms, whole.terms);
      MultiplyBlock(
          {whole.At(row, term), sums.rows(), end - term, whole.row_stride, whole.term_stride},
          {right.transposed ? right.values.Columns(term, end) : right.values.Rows(term, end),
           right.transposed},
          term == 0 ? MatrixView<const float>(bias, sums.rows(), sums.columns(), 0) : sums, sums);
    }
  }
}

int64_t Target() { return HWY_TARGET; }

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(Multiply);
HWY_EXPORT(Target);

void Multiply(LeftFactor left, RightFactor right, const float* bias, MatrixView<float> out) {
  HWY_DYNAMIC_DISPATCH(Multiply)(left, right, bias, out);
}

std::string_view TargetName() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(Target)()); }

}  // namespace neural::kernels
#endif
