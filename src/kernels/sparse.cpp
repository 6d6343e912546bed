#include "kernels/sparse.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// Must follow highway.h.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

constexpr size_t kLineFloats = 16;
constexpr size_t kStripLines = 5;  // The sums of so many cache lines stay in AVX2's registers.

// A table is far larger than the cache, and the processor cannot guess which row comes next.
constexpr size_t kTermsAhead = 8;

// Each steps down to the instance for the lines that there are.
template <size_t kLines>
HWY_NOINLINE void GatherStrip(size_t lines, std::span<const Term> terms, const float* table,
                              size_t stride, const float* start, float* out) {
  if constexpr (kLines > 1) {
    if (lines < kLines) return GatherStrip<kLines - 1>(lines, terms, table, stride, start, out);
  }
  constexpr size_t kVectors = kLines * kLineFloats / kLanes;
  std::array<Vector, kVectors> sums{};
#pragma GCC unroll 32
  for (size_t i = 0; i < kVectors; ++i) sums[i] = LoadFloats(start + i * kLanes);
  for (size_t term = 0; term < terms.size(); ++term) {
    const float* later =
        table + terms[std::min(term + kTermsAhead, terms.size() - 1)].index * stride;
#pragma GCC unroll 32
    for (size_t line = 0; line < kLines; ++line) __builtin_prefetch(later + line * kLineFloats);
    const Vector value = All(terms[term].value);
    const float* row = table + terms[term].index * stride;
#pragma GCC unroll 32
    for (size_t i = 0; i < kVectors; ++i) {
      sums[i] = hn::MulAdd(value, LoadFloats(row + i * kLanes), sums[i]);
    }
  }
#pragma GCC unroll 32
  for (size_t i = 0; i < kVectors; ++i) StoreFloats(sums[i], out + i * kLanes);
}

template <size_t kLines>
HWY_NOINLINE void ScatterStrip(size_t lines, std::span<const Term> terms, const float* row,
                               float* table, size_t stride) {
  if constexpr (kLines > 1) {
    if (lines < kLines) return ScatterStrip<kLines - 1>(lines, terms, row, table, stride);
  }
  constexpr size_t kVectors = kLines * kLineFloats / kLanes;
  std::array<Vector, kVectors> added{};
#pragma GCC unroll 32
  for (size_t i = 0; i < kVectors; ++i) added[i] = LoadFloats(row + i * kLanes);
  for (const Term term : terms) {
    const Vector value = All(term.value);
    float* to = table + term.index * stride;
#pragma GCC unroll 32
    for (size_t i = 0; i < kVectors; ++i) {
      StoreFloats(hn::MulAdd(value, added[i], LoadFloats(to + i * kLanes)), to + i * kLanes);
    }
  }
}

void GatherRows(std::span<const Term> terms, const MatrixView<const float> table,
                const float* start, float* out) {
  for (size_t first = 0; first < table.columns(); first += kStripLines * kLineFloats) {
    GatherStrip<kStripLines>(hwy::DivCeil(table.columns() - first, kLineFloats), terms,
                             table.data() + first, table.stride(), start + first, out + first);
  }
}

void ScatterRow(std::span<const Term> terms, const float* row, const MatrixView<float> table) {
  for (size_t first = 0; first < table.columns(); first += kStripLines * kLineFloats) {
    ScatterStrip<kStripLines>(hwy::DivCeil(table.columns() - first, kLineFloats), terms,
                              row + first, table.data() + first, table.stride());
  }
}

void AdagradStep(float rate, float epsilon, const MatrixView<const float> gradient,
                 const MatrixView<float> squares, const MatrixView<float> values) {
  for (size_t row = 0; row < values.rows(); ++row) {
    for (size_t i = 0; i < values.columns(); i += kLanes) {
      const Vector slope = LoadFloats(&gradient(row, i));
      const Vector sum = hn::MulAdd(slope, slope, LoadFloats(&squares(row, i)));
      StoreFloats(sum, &squares(row, i));
      const Vector step = slope / hn::Sqrt(sum + All(epsilon));
      StoreFloats(hn::NegMulAdd(All(rate), step, LoadFloats(&values(row, i))), &values(row, i));
    }
  }
}

float SoftmaxInPlace(const std::span<float> logits) {
  constexpr float kLowestExponent = -80;  // Highway's Exp is right only within a range.
  const size_t count = logits.size();
  Vector highest = All(std::numeric_limits<float>::lowest());
  for (size_t i = 0; i < count; i += kLanes) {
    highest = hn::Max(
        highest, hn::IfThenElse(hn::FirstN(kFloats, count - i), LoadFloats(&logits[i]), highest));
  }
  highest = hn::MaxOfLanes(kFloats, highest);
  Vector sum = All(0);
  for (size_t i = 0; i < count; i += kLanes) {
    const auto inside = hn::FirstN(kFloats, count - i);
    const Vector below = hn::IfThenElseZero(inside, LoadFloats(&logits[i]) - highest);
    const Vector power =
        hn::IfThenElseZero(inside, hn::Exp(kFloats, hn::Max(below, All(kLowestExponent))));
    StoreFloats(power, &logits[i]);
    sum = sum + power;
  }
  const float total = hn::GetLane(hn::SumOfLanes(kFloats, sum));
  for (size_t i = 0; i < count; i += kLanes) {
    StoreFloats(LoadFloats(&logits[i]) * All(1 / total), &logits[i]);
  }
  return hn::GetLane(highest) + std::log(total);
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(GatherRows);
HWY_EXPORT(ScatterRow);
HWY_EXPORT(AdagradStep);
HWY_EXPORT(SoftmaxInPlace);

void GatherRows(std::span<const Term> terms, MatrixView<const float> table, const float* start,
                float* out) {
  HWY_DYNAMIC_DISPATCH(GatherRows)(terms, table, start, out);
}

void ScatterRow(std::span<const Term> terms, const float* row, MatrixView<float> table) {
  HWY_DYNAMIC_DISPATCH(ScatterRow)(terms, row, table);
}

void AdagradStep(float rate, float epsilon, MatrixView<const float> gradient,
                 MatrixView<float> squares, MatrixView<float> values) {
  HWY_DYNAMIC_DISPATCH(AdagradStep)(rate, epsilon, gradient, squares, values);
}

float SoftmaxInPlace(std::span<float> logits) {
  return HWY_DYNAMIC_DISPATCH(SoftmaxInPlace)(logits);
}

}  // namespace neural::kernels
#endif
