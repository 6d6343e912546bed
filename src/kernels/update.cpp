#include "kernels/update.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/update.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kFloats;
using Vector = hn::Vec<hn::ScalableTag<float>>;

HWY_INLINE void Descend(Descent descent, Vector direction, float* weights) {
  const Vector kept = hn::Set(kFloats, descent.keep) * hn::LoadU(kFloats, weights);
  hn::StoreU(hn::NegMulAdd(hn::Set(kFloats, descent.rate), direction, kept), kFloats, weights);
}

// Moves a running average towards `target`, and returns it.
HWY_INLINE Vector Approach(Vector target, float rate, float* average) {
  const Vector old = hn::LoadU(kFloats, average);
  const Vector moved = hn::MulAdd(hn::Set(kFloats, rate), target - old, old);
  hn::StoreU(moved, kFloats, average);
  return moved;
}

}  // namespace

void UpdateSgd(const Descent descent, const MatrixView<const float> gradient,
               const MatrixView<float> weights) {
  for (size_t row = 0; row < weights.rows(); ++row) {
    for (size_t i = 0; i < weights.columns(); i += hn::Lanes(kFloats)) {
      Descend(descent, hn::LoadU(kFloats, &gradient(row, i)), &weights(row, i));
    }
  }
}

void UpdateMomentum(const Descent descent, float momentum, const MatrixView<const float> gradient,
                    const MatrixView<float> velocity, const MatrixView<float> weights) {
  for (size_t row = 0; row < weights.rows(); ++row) {
    for (size_t i = 0; i < weights.columns(); i += hn::Lanes(kFloats)) {
      const Vector v = hn::MulAdd(hn::Set(kFloats, momentum), hn::LoadU(kFloats, &velocity(row, i)),
                                  hn::LoadU(kFloats, &gradient(row, i)));
      hn::StoreU(v, kFloats, &velocity(row, i));
      Descend(descent, v, &weights(row, i));
    }
  }
}

void UpdateAdam(const Descent descent, const AdamRates rates,
                const MatrixView<const float> gradient, const MatrixView<float> mean,
                const MatrixView<float> square, const MatrixView<float> weights) {
  for (size_t row = 0; row < weights.rows(); ++row) {
    for (size_t i = 0; i < weights.columns(); i += hn::Lanes(kFloats)) {
      const Vector g = hn::LoadU(kFloats, &gradient(row, i));
      const Vector m = Approach(g, rates.mean, &mean(row, i));
      const Vector v = Approach(g * g, rates.square, &square(row, i));
      Descend(descent, m / (hn::Sqrt(v) + hn::Set(kFloats, rates.epsilon)), &weights(row, i));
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
