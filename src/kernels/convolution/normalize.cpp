#include "kernels/convolution/normalize.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolution/normalize.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/convolution/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

// A Normalization for one vector of channels.
struct Normalizer {
  HWY_INLINE Normalizer(const Normalization& how, size_t first)
      : channels(first, how.channels),
        centre(LoadFloats(how.centre + first)),
        scale(LoadFloats(how.scale + first)),
        shift(LoadFloats(how.shift + first)),
        rectifies(how.rectifies) {}

  HWY_INLINE Vector Distance(const float* picture, size_t pixel) const {
    return channels.Load(picture, pixel) - centre;
  }
  // Zeroes `values` where ReLU cuts the output off. NaN is not cut off.
  HWY_INLINE Vector Gate(Vector distance, Vector values) const {
    return rectifies ? hn::IfThenZeroElse(Line(distance) <= All(0), values) : values;
  }
  HWY_INLINE Vector Line(Vector distance) const { return hn::MulAdd(distance, scale, shift); }

  Channels channels;
  Vector centre;
  Vector scale;
  Vector shift;
  bool rectifies;
};

// Calls visit(normalizer, picture, first pixel, end pixel), a few kilobytes at a time so that the
// memory is read nearly in order.
template <typename Visit>
HWY_INLINE void ForEachStretch(const Normalization how, MatrixView<const float> input,
                               const Visit& visit) {
  const size_t at_once = std::max<size_t>(1024 / how.channels, 8);
  const size_t pixels = input.columns() / how.channels;
  for (size_t picture = 0; picture < input.rows(); ++picture) {
    for (size_t begin = 0; begin < pixels; begin += at_once) {
      for (size_t first = 0; first < how.channels; first += kLanes) {
        visit(Normalizer(how, first), picture, begin, std::min(begin + at_once, pixels));
      }
    }
  }
}

// Sums term(normalizer, distance, picture, pixel), both plain and times the distance.
template <typename Term>
HWY_INLINE void SumTerms(const Normalization& how, const MatrixView<const float> input,
                         const ChannelSums sums, const Term& term) {
  std::fill_n(sums.plain, WholeLines(how.channels), 0.0F);
  std::fill_n(sums.times_distance, WholeLines(how.channels), 0.0F);
  ForEachStretch(how, input,
                 [&](Normalizer one, size_t picture, size_t begin, size_t end) HWY_ATTR {
                   Vector plain = All(0);
                   Vector times_distance = All(0);
                   for (size_t pixel = begin; pixel < end; ++pixel) {
                     const Vector distance = one.Distance(&input(picture, 0), pixel);
                     const Vector value = term(one, distance, picture, pixel);
                     plain = plain + value;
                     times_distance = times_distance + value * distance;
                   }
                   const size_t first = one.channels.first();
                   StoreFloats(LoadFloats(sums.plain + first) + plain, sums.plain + first);
                   StoreFloats(LoadFloats(sums.times_distance + first) + times_distance,
                               sums.times_distance + first);
                 });
}

}  // namespace

void SumDistances(const Normalization& how, MatrixView<const float> input, ChannelSums sums) {
  SumTerms(how, input, sums,
           [](const Normalizer& /*one*/, Vector distance, size_t /*picture*/, size_t /*pixel*/)
               HWY_ATTR { return distance; });
}

void Normalize(const Normalization& how, MatrixView<const float> input, MatrixView<float> output) {
  ForEachStretch(how, input,
                 [&](Normalizer one, size_t picture, size_t begin, size_t end) HWY_ATTR {
                   const float* from = &input(picture, 0);
                   float* to = &output(picture, 0);
                   for (size_t pixel = begin; pixel < end; ++pixel) {
                     const Vector distance = one.Distance(from, pixel);
                     one.channels.Store(one.Gate(distance, one.Line(distance)), to, pixel);
                   }
                 });
}

void SumSlopes(const Normalization& how, MatrixView<const float> input,
               MatrixView<const float> output_gradient, ChannelSums sums) {
  SumTerms(how, input, sums,
           [=](const Normalizer& one, Vector distance, size_t picture, size_t pixel) HWY_ATTR {
             return one.Gate(distance, one.channels.Load(&output_gradient(picture, 0), pixel));
           });
}

void NormalizeBackward(const Normalization& how, const float* slope, const float* base,
                       MatrixView<const float> input, MatrixView<const float> output_gradient,
                       MatrixView<float> input_gradient) {
  ForEachStretch(
      how, input, [&](Normalizer one, size_t picture, size_t begin, size_t end) HWY_ATTR {
        const Vector slopes = LoadFloats(slope + one.channels.first());
        const Vector bases = LoadFloats(base + one.channels.first());
        const float* values = &input(picture, 0);
        const float* from = &output_gradient(picture, 0);
        float* to = &input_gradient(picture, 0);
        for (size_t pixel = begin; pixel < end; ++pixel) {
          const Vector distance = one.Distance(values, pixel);
          const Vector gated = one.Gate(distance, one.channels.Load(from, pixel));
          one.channels.Store(hn::MulAdd(gated, one.scale, hn::MulAdd(distance, slopes, bases)), to,
                             pixel);
        }
      });
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(SumDistances);
HWY_EXPORT(Normalize);
HWY_EXPORT(SumSlopes);
HWY_EXPORT(NormalizeBackward);

void SumDistances(const Normalization& how, MatrixView<const float> input, ChannelSums sums) {
  HWY_DYNAMIC_DISPATCH(SumDistances)(how, input, sums);
}

void Normalize(const Normalization& how, MatrixView<const float> input, MatrixView<float> output) {
  HWY_DYNAMIC_DISPATCH(Normalize)(how, input, output);
}

void SumSlopes(const Normalization& how, MatrixView<const float> input,
               MatrixView<const float> output_gradient, ChannelSums sums) {
  HWY_DYNAMIC_DISPATCH(SumSlopes)(how, input, output_gradient, sums);
}

void NormalizeBackward(const Normalization& how, const float* slope, const float* base,
                       MatrixView<const float> input, MatrixView<const float> output_gradient,
                       MatrixView<float> input_gradient) {
  HWY_DYNAMIC_DISPATCH(NormalizeBackward)(how, slope, base, input, output_gradient, input_gradient);
}

}  // namespace neural::kernels
#endif
