#include "kernels/elementwise.h"

#include <array>
#include <numbers>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// Must follow highway.h.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

// exp(-x) for x >= 0. Highway's Exp is right only within a range, and undefined for NaN, which
// the callers carry past it.
HWY_INLINE Vector Decay(Vector x) {
  return hn::Exp(kFloats, hn::Neg(hn::IfThenElse(hn::Lt(x, All(87)), x, All(87))));
}

HWY_INLINE Vector Logistic(Vector x) {
  const Vector small = Decay(hn::Abs(x));
  const Vector value = hn::IfThenElse(hn::Lt(x, All(0)), small, All(1)) / (All(1) + small);
  return hn::IfThenElse(hn::IsNaN(x), x, value);
}

// A function and its derivative at a point. The compiler drops the one that a loop does not use.
struct Point {
  Vector value;
  Vector slope;
};

HWY_INLINE Point Gelu(Vector x) {
  // The normal distribution's tail, to 1e-7, by formula 26.2.17 of Abramowitz and Stegun.
  constexpr float kPeak = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;
  const Vector density = All(kPeak) * Decay(All(0.5F) * x * x);
  const Vector t = All(1) / hn::MulAdd(All(0.2316419F), hn::Abs(x), All(1));
  Vector series = All(1.330274429F);
  for (const float coefficient : {-1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F}) {
    series = hn::MulAdd(series, t, All(coefficient));
  }
  const Vector tail = density * series * t;
  const Vector below = hn::IfThenElse(hn::Lt(x, All(0)), tail, All(1) - tail);
  return {x * below, hn::MulAdd(x, density, below)};
}

template <Nonlinearity kKind>
HWY_INLINE Point Evaluate(Vector x, float leak) {
  if constexpr (kKind == Nonlinearity::kRelu) {
    return {hn::IfThenZeroElse(hn::Le(x, All(0)), x),
            hn::IfThenElseZero(hn::Gt(x, All(0)), All(1))};
  } else if constexpr (kKind == Nonlinearity::kLeakyRelu) {
    const Vector slope = hn::IfThenElse(hn::Gt(x, All(0)), All(1), All(leak));
    return {x * slope, slope};
  } else if constexpr (kKind == Nonlinearity::kSigmoid) {
    const Vector y = Logistic(x);
    return {y, y * (All(1) - y)};
  } else if constexpr (kKind == Nonlinearity::kTanh) {
    const Vector y = hn::MulSub(All(2), Logistic(x + x), All(1));
    return {y, hn::NegMulAdd(y, y, All(1))};
  } else if constexpr (kKind == Nonlinearity::kGelu) {
    return Gelu(x);
  } else {
    const Vector gate = Logistic(x);
    return {x * gate, gate * hn::MulAdd(x, All(1) - gate, All(1))};
  }
}

// Writes the values, or where there is a `gradient`, the slopes times it.
template <Nonlinearity kKind>
void Map(float leak, const MatrixView<const float> input, const MatrixView<const float> gradient,
         const MatrixView<float> out) {
  for (size_t row = 0; row < input.rows(); ++row) {
    for (size_t i = 0; i < input.columns(); i += kLanes) {
      const Point point = Evaluate<kKind>(LoadFloats(&input(row, i)), leak);
      StoreFloats(gradient.data() ? point.slope * LoadFloats(&gradient(row, i)) : point.value,
                  &out(row, i));
    }
  }
}

}  // namespace

void MapActivation(ActivationFunction function, MatrixView<const float> input,
                   MatrixView<const float> gradient, MatrixView<float> out) {
  using enum Nonlinearity;
  switch (function.kind) {
    case kRelu:
      return Map<kRelu>(function.leak, input, gradient, out);
    case kLeakyRelu:
      return Map<kLeakyRelu>(function.leak, input, gradient, out);
    case kSigmoid:
      return Map<kSigmoid>(function.leak, input, gradient, out);
    case kTanh:
      return Map<kTanh>(function.leak, input, gradient, out);
    case kGelu:
      return Map<kGelu>(function.leak, input, gradient, out);
    case kSilu:
      return Map<kSilu>(function.leak, input, gradient, out);
  }
}

void Drop(float rate, std::span<const uint64_t> seeds, size_t first_column,
          const MatrixView<const float> input, const MatrixView<float> output) {
  const hn::ScalableTag<uint32_t> words;
  const hn::ScalableTag<int32_t> integers;
  const auto cut = hn::Set(integers, static_cast<int32_t>(rate * 0x1p24F));
  const Vector gain = All(1 / (1 - rate));
  for (size_t row = 0; row < input.rows(); ++row) {
    auto counter =
        hn::Iota(words, 0) + hn::Set(words, static_cast<uint32_t>(seeds[row] + first_column));
    const auto key = hn::Set(words, static_cast<uint32_t>(seeds[row] >> 32U));
    for (size_t i = 0; i < input.columns(); i += kLanes) {
      // MurmurHash3's finaliser, keyed halfway so that rows with close seeds share no pattern.
      auto bits = hn::Xor(counter, hn::ShiftRight<16>(counter)) * hn::Set(words, 0x85EBCA6BU);
      bits = hn::Xor(bits, key);
      bits = hn::Xor(bits, hn::ShiftRight<13>(bits)) * hn::Set(words, 0xC2B2AE35U);
      const auto dropped = hn::Lt(hn::BitCast(integers, hn::ShiftRight<8>(bits)), cut);
      const Vector kept = gain * LoadFloats(&input(row, i));
      StoreFloats(hn::IfThenZeroElse(hn::RebindMask(kFloats, dropped), kept), &output(row, i));
      counter = counter + hn::Set(words, static_cast<uint32_t>(hn::Lanes(words)));
    }
  }
}

void SumRows(const MatrixView<const float> values, const MatrixView<float> sums) {
  size_t i = 0;
  // Four sums at once, so that none waits for its last addition.
  for (; i + 4 * kLanes <= values.columns(); i += 4 * kLanes) {
    std::array<Vector, 4> four = {All(0), All(0), All(0), All(0)};
    for (size_t row = 0; row < values.rows(); ++row) {
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; ++k) four[k] = four[k] + LoadFloats(&values(row, i + k * kLanes));
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; ++k) StoreFloats(four[k], &sums(0, i + k * kLanes));
  }
  for (; i < values.columns(); i += kLanes) {
    Vector sum = All(0);
    for (size_t row = 0; row < values.rows(); ++row) sum = sum + LoadFloats(&values(row, i));
    StoreFloats(sum, &sums(0, i));
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(MapActivation);
HWY_EXPORT(Drop);
HWY_EXPORT(SumRows);

void Activate(ActivationFunction function, MatrixView<const float> input,
              MatrixView<float> output) {
  HWY_DYNAMIC_DISPATCH(MapActivation)(function, input, {}, output);
}

void ActivateBackward(ActivationFunction function, MatrixView<const float> input,
                      MatrixView<const float> output_gradient, MatrixView<float> input_gradient) {
  HWY_DYNAMIC_DISPATCH(MapActivation)(function, input, output_gradient, input_gradient);
}

void Drop(float rate, std::span<const uint64_t> seeds, size_t first_column,
          MatrixView<const float> input, MatrixView<float> output) {
  HWY_DYNAMIC_DISPATCH(Drop)(rate, seeds, first_column, input, output);
}

void SumRows(MatrixView<const float> values, MatrixView<float> sums) {
  HWY_DYNAMIC_DISPATCH(SumRows)(values, sums);
}

}  // namespace neural::kernels
#endif
