#include <algorithm>

#include "kernels/targets.h"
#include "kernels/transformer/transformer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transformer/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/multiply_blocks-inl.h"
#include "kernels/transformer/powers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {

void NormalizeRows(const MatrixView<const float> values, const float* scale, const float* shift,
                   float epsilon, const MatrixView<float> out) {
  const size_t columns = values.columns();
  const Vector count = All(static_cast<float>(columns));
  for (size_t row = 0; row < values.rows(); ++row) {
    const float* from = &values(row, 0);
    Vector sum = All(0);
    for (size_t i = 0; i < columns; i += kLanes) sum = sum + LoadFloats(from + i);
    const Vector mean = hn::SumOfLanes(kFloats, sum) / count;
    Vector squares = All(0);
    for (size_t i = 0; i < columns; i += kLanes) {
      const Vector offset = LoadFloats(from + i) - mean;
      squares = hn::MulAdd(offset, offset, squares);
    }
    const Vector factor =
        All(1) / hn::Sqrt(hn::SumOfLanes(kFloats, squares) / count + All(epsilon));
    for (size_t i = 0; i < columns; i += kLanes) {
      const Vector standard = (LoadFloats(from + i) - mean) * factor;
      StoreFloats(hn::MulAdd(standard, LoadFloats(scale + i), LoadFloats(shift + i)), &out(row, i));
    }
  }
}

void SoftmaxRowsBase2(const MatrixView<float> values) {
  // Lower powers count for nothing, and their products would be subnormal, which is slow.
  const Vector lowest = All(-60);
  const size_t columns = values.columns();
  for (size_t row = 0; row < values.rows(); ++row) {
    float* at = &values(row, 0);
    Vector highest = LoadFloats(at);
    for (size_t i = kLanes; i < columns; i += kLanes) {
      highest = hn::Max(highest, LoadFloats(at + i));
    }
    highest = hn::MaxOfLanes(kFloats, highest);
    Vector sum = All(0);
    for (size_t i = 0; i < columns; i += kLanes) {
      const Vector power = PowerOfTwo(hn::Max(LoadFloats(at + i) - highest, lowest));
      StoreFloats(power, at + i);
      sum = sum + power;
    }
    const Vector factor = All(1) / hn::SumOfLanes(kFloats, sum);
    for (size_t i = 0; i < columns; i += kLanes) StoreFloats(LoadFloats(at + i) * factor, at + i);
  }
}

void PackPanels(const MatrixView<const float> rows, float* panels) {
  for (size_t first = 0; first < rows.rows(); first += kPanelColumns) {
    PackTransposed(rows.Rows(first, std::min(first + kPanelColumns, rows.rows())), kPanelColumns,
                   panels + first * rows.columns());
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(NormalizeRows);
HWY_EXPORT(PackPanels);
HWY_EXPORT(SoftmaxRowsBase2);

void NormalizeRows(MatrixView<const float> values, const float* scale, const float* shift,
                   float epsilon, MatrixView<float> out) {
  HWY_DYNAMIC_DISPATCH(NormalizeRows)(values, scale, shift, epsilon, out);
}

void SoftmaxRowsBase2(MatrixView<float> values) { HWY_DYNAMIC_DISPATCH(SoftmaxRowsBase2)(values); }

void PackPanels(MatrixView<const float> rows, float* panels) {
  HWY_DYNAMIC_DISPATCH(PackPanels)(rows, panels);
}

}  // namespace neural::kernels
#endif
