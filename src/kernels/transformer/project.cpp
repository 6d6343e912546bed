#include <algorithm>
#include <array>

#include "kernels/targets.h"
#include "kernels/transformer/transformer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transformer/project.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/transformer/powers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

// A tile's sums fill three quarters of the registers. With AVX-512 a vector is a whole panel, and
// a tile spans several; otherwise it lies within one.
constexpr bool kSpansPanels = kLanes == kPanelColumns;
constexpr size_t kTileRows = kSpansPanels ? 8 : 6;
constexpr size_t kTileVectors = kSpansPanels ? 3 : HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr size_t kTileColumns = kTileVectors * kLanes;

// So much of the left factor stays in the second-level cache while all panels pass it.
constexpr size_t kBlockValues = 50'000;

// One tile's width of a block's product.
struct Band {
  MatrixView<const float> left;
  Panels right;
  const float* bias;
  bool adds;
  MatrixView<float> out;
  size_t fetch_step;  // How far to move on in the next band for each two terms.
};

template <size_t kRows, size_t kVectors>
class Tile {
 public:
  HWY_INLINE explicit Tile(const float* bias) {
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      sums_[i] = bias ? LoadFloats(bias + i % kVectors * kLanes) : All(0);
    }
  }

  HWY_INLINE void AddTerm(const float* left, size_t row_stride, const float* right,
                          size_t vector_stride) {
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      sums_[i] = hn::MulAdd(All(left[i / kVectors * row_stride]),
                            LoadFloats(right + i % kVectors * vector_stride), sums_[i]);
    }
  }

  HWY_INLINE void Store(bool adds, float* out, size_t row_stride) const {
#pragma GCC unroll 32
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      float* to = out + i / kVectors * row_stride + i % kVectors * kLanes;
      StoreFloats(adds ? sums_[i] + LoadFloats(to) : sums_[i], to);
    }
  }

 private:
  // Without the braces g++ calls the array's own constructor, which lacks the NEON target.
  std::array<Vector, kRows * kVectors> sums_{};
};

// Steps down to the instance that fits what is left.
template <size_t kRows, size_t kVectors>
HWY_NOINLINE void ProjectBand(const Band& band, size_t row, const float* upcoming) {
  if constexpr (kSpansPanels && kVectors > 1) {
    if (band.out.columns() < kVectors * kLanes) {
      return ProjectBand<kRows, kVectors - 1>(band, row, upcoming);
    }
  }
  const size_t row_stride = band.left.stride();
  const size_t term_stride = band.right.term_stride;
  const size_t vector_stride = kSpansPanels ? band.right.panel_stride : kLanes;
  const size_t fetch_step = band.fetch_step;
  for (; row + kRows <= band.left.rows(); row += kRows) {
    Tile<kRows, kVectors> tile(band.bias);
    const float* left = &band.left(row, 0);
    const float* right = band.right.values;
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows; ++i) __builtin_prefetch(&band.out(row + i, 0));
    for (size_t pairs = band.left.columns() / 2; pairs > 0; --pairs) {
      __builtin_prefetch(upcoming, 0, 2);
      upcoming += fetch_step;
      tile.AddTerm(left, row_stride, right, vector_stride);
      tile.AddTerm(left + 1, row_stride, right + term_stride, vector_stride);
      left += 2;
      right += 2 * term_stride;
      // Otherwise g++ gives each row and term an offset of its own, and runs out of registers.
      asm("" : "+r"(left), "+r"(right));
    }
    if (band.left.columns() % 2 != 0) tile.AddTerm(left, row_stride, right, vector_stride);
    tile.Store(band.adds, &band.out(row, 0), band.out.stride());
  }
  if constexpr (kRows > 1) {
    if (row < band.left.rows()) ProjectBand<kRows - 1, kVectors>(band, row, upcoming);
  }
}

void ApplyGelu(const MatrixView<float> values) {
  for (size_t row = 0; row < values.rows(); ++row) {
    for (size_t i = 0; i < values.columns(); i += kLanes) {
      StoreFloats(GeluValue(LoadFloats(&values(row, i))), &values(row, i));
    }
  }
}

void ProjectBlock(MatrixView<const float> left, Panels right, const float* bias, Ending ending,
                  MatrixView<float> out) {
  const auto start_of = [&right](size_t column) {
    return right.values + column / kPanelColumns * right.panel_stride + column % kPanelColumns;
  };
  // The tiles of a band share the fetching of the next band, a cache line at a time at most.
  constexpr size_t kFetchedColumns = std::max(kTileColumns, kPanelColumns);
  const size_t tiles = hwy::DivCeil(left.rows(), kTileRows);
  const size_t step = std::min(hwy::DivCeil(2 * kFetchedColumns, tiles), kPanelColumns);
  for (size_t column = 0; column < out.columns(); column += kTileColumns) {
    const size_t next = column + kFetchedColumns;
    const bool fetches = right.is_streamed && next < out.columns();
    const Band band = {.left = left,
                       .right = {start_of(column), right.term_stride, right.panel_stride},
                       .bias = bias ? bias + column : nullptr,
                       .adds = ending == Ending::kAdd,
                       .out = out.Columns(column, std::min(column + kTileColumns, out.columns())),
                       .fetch_step = fetches ? step : 0};
    ProjectBand<kTileRows, kTileVectors>(band, 0, start_of(fetches ? next : column));
    if (ending == Ending::kGelu) ApplyGelu(band.out);
  }
}

}  // namespace

void Project(MatrixView<const float> left, Panels right, const float* bias, Ending ending,
             MatrixView<float> out) {
  const size_t blocks = hwy::DivCeil(left.rows() * left.columns(), kBlockValues);
  if (blocks == 0) return;
  const size_t block_rows = hwy::RoundUpTo(hwy::DivCeil(left.rows(), blocks), kTileRows);
  for (size_t row = 0; row < left.rows(); row += block_rows) {
    const size_t end = std::min(row + block_rows, left.rows());
    ProjectBlock(left.Rows(row, end), right, bias, ending, out.Rows(row, end));
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(Project);

void Project(MatrixView<const float> left, Panels right, const float* bias, Ending ending,
             MatrixView<float> out) {
  HWY_DYNAMIC_DISPATCH(Project)(left, right, bias, ending, out);
}

}  // namespace neural::kernels
#endif
