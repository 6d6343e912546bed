#include "kernels/weight_rows.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/weight_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

void AddRowSquares(const MatrixView<const float> values, const std::span<float> sums) {
  for (size_t row = 0; row < values.rows(); ++row) {
    Vector sum = All(0);
    for (size_t i = 0; i < values.columns(); i += kLanes) {
      const Vector value = hn::IfThenElseZero(hn::FirstN(kFloats, values.columns() - i),
                                              LoadFloats(&values(row, i)));
      sum = hn::MulAdd(value, value, sum);
    }
    sums[row] += hn::GetLane(hn::SumOfLanes(kFloats, sum));
  }
}

void ScaleRows(const std::span<const float> factors, const MatrixView<float> values) {
  for (size_t row = 0; row < values.rows(); ++row) {
    const Vector factor = All(factors[row]);
    for (size_t i = 0; i < values.columns(); i += kLanes) {
      StoreFloats(factor * LoadFloats(&values(row, i)), &values(row, i));
    }
  }
}

void MoveAverage(float rate, const MatrixView<const float> values,
                 const MatrixView<float> average) {
  for (size_t row = 0; row < values.rows(); ++row) {
    for (size_t i = 0; i < values.columns(); i += kLanes) {
      const Vector old = LoadFloats(&average(row, i));
      StoreFloats(hn::MulAdd(All(rate), LoadFloats(&values(row, i)) - old, old), &average(row, i));
    }
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(AddRowSquares);
HWY_EXPORT(ScaleRows);
HWY_EXPORT(MoveAverage);

void AddRowSquares(MatrixView<const float> values, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(AddRowSquares)(values, sums);
}

void ScaleRows(std::span<const float> factors, MatrixView<float> values) {
  HWY_DYNAMIC_DISPATCH(ScaleRows)(factors, values);
}

void MoveAverage(float rate, MatrixView<const float> values, MatrixView<float> average) {
  HWY_DYNAMIC_DISPATCH(MoveAverage)(rate, values, average);
}

}  // namespace neural::kernels
#endif
