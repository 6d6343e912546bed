#include "kernels/update.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/update.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/descend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

// Moves a running average towards `target`, and returns it.
HWY_INLINE Vector Approach(Vector target, float rate, float* average) {
  const Vector old = LoadFloats(average);
  const Vector moved = hn::MulAdd(All(rate), target - old, old);
  StoreFloats(moved, average);
  return moved;
}

}  // namespace

void UpdateSgd(const Descent descent, const MatrixView<const float> gradient,
               const MatrixView<float> weights) {
  for (size_t row = 0; row < weights.rows(); ++row) {
    for (size_t i = 0; i < weights.columns(); i += kLanes) {
      Descend(descent, LoadFloats(&gradient(row, i)), &weights(row, i));
    }
  }
}

void UpdateMomentum(const Descent descent, float momentum, const MatrixView<const float> gradient,
                    const MatrixView<float> velocity, const MatrixView<float> weights) {
  for (size_t row = 0; row < weights.rows(); ++row) {
    for (size_t i = 0; i < weights.columns(); i += kLanes) {
      const Vector v =
          hn::MulAdd(All(momentum), LoadFloats(&velocity(row, i)), LoadFloats(&gradient(row, i)));
      StoreFloats(v, &velocity(row, i));
      Descend(descent, v, &weights(row, i));
    }
  }
}

void UpdateAdam(const Descent descent, const AdamRates rates,
                const MatrixView<const float> gradient, const MatrixView<float> mean,
                const MatrixView<float> square, const MatrixView<float> weights) {
  for (size_t row = 0; row < weights.rows(); ++row) {
    for (size_t i = 0; i < weights.columns(); i += kLanes) {
      const Vector g = LoadFloats(&gradient(row, i));
      const Vector m = Approach(g, rates.mean, &mean(row, i));
      const Vector v = Approach(g * g, rates.square, &square(row, i));
      Descend(descent, m / (hn::Sqrt(v) + All(rates.epsilon)), &weights(row, i));
    }
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(UpdateSgd);
HWY_EXPORT(UpdateMomentum);
HWY_EXPORT(UpdateAdam);

void UpdateSgd(Descent descent, MatrixView<const float> gradient, MatrixView<float> weights) {
  HWY_DYNAMIC_DISPATCH(UpdateSgd)(descent, gradient, weights);
}

void UpdateMomentum(Descent descent, float momentum, MatrixView<const float> gradient,
                    MatrixView<float> velocity, MatrixView<float> weights) {
  HWY_DYNAMIC_DISPATCH(UpdateMomentum)(descent, momentum, gradient, velocity, weights);
}

void UpdateAdam(Descent descent, AdamRates rates, MatrixView<const float> gradient,
                MatrixView<float> mean, MatrixView<float> square, MatrixView<float> weights) {
  HWY_DYNAMIC_DISPATCH(UpdateAdam)(descent, rates, gradient, mean, square, weights);
}

}  // namespace neural::kernels
#endif
