#include <algorithm>

#include "kernels/convolution/convolution.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolution/direct.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/convolution/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

// A picture as [channels][height][width] within a border of zeros. The work goes in blocks of 2 x 4
// outputs, which then find their inputs at fixed distances and need no check of the edges.
class Planes {
 public:
  Planes(const Convolution& shape, float* scratch)
      : values_(scratch), row_stride_(shape.width + 5), stride_((shape.height + 3) * row_stride_) {
    std::fill_n(values_, shape.inputs * stride_, 0.0F);
  }

  void Take(const Convolution& shape, const float* picture) const {
    const size_t step = shape.inputs;
    for (size_t channel = 0; channel < step; ++channel) {
      for (size_t y = 0; y < shape.height; ++y) {
        const float* from = picture + y * shape.width * step + channel;
        float* to = At(channel, y + 1, 1);
#pragma GCC unroll 4
        for (size_t x = 0; x < shape.width; ++x) to[x] = from[x * step];
      }
    }
  }

  HWY_INLINE float* At(size_t channel, size_t y, size_t x) const {
    return values_ + channel * stride_ + y * row_stride_ + x;
  }

 private:
  float* values_;
  size_t row_stride_;
  size_t stride_;
};

// `filters` has the first of 9 x inputs vectors, each `stride` after the last.
HWY_INLINE Vectors<8> ConvolveBlock(const Planes& planes, size_t inputs, size_t y, size_t x,
                                    const float* filters, size_t stride) {
  Vectors<8> sums = {All(0), All(0), All(0), All(0), All(0), All(0), All(0), All(0)};
  for (size_t channel = 0; channel < inputs; ++channel) {
#pragma GCC unroll 9
    for (size_t tap = 0; tap < 9; ++tap) {
      const Vector weight = LoadFloats(filters + (tap * inputs + channel) * stride);
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) {
        const float value = planes.At(channel, y + tap / 3 + i / 4, x)[tap % 3 + i % 4];
        sums[i] = hn::MulAdd(All(value), weight, sums[i]);
      }
    }
  }
  return sums;
}

// Adds to the nine taps of one input channel, over two rows of the picture.
HWY_INLINE void AddRowsToTaps(const Convolution& shape, const Planes& planes, size_t channel,
                              size_t y, const float* slopes, float* taps, size_t tap_stride) {
  Vectors<9> sums{};
#pragma GCC unroll 9
  for (size_t tap = 0; tap < 9; ++tap) sums[tap] = LoadFloats(taps + tap * tap_stride);
  for (size_t x = 0; x < UsedOf(shape.width, shape.pools); x += 2, slopes += 4 * kLanes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      const Vector slope = LoadFloats(slopes + i * kLanes);
#pragma GCC unroll 9
      for (size_t tap = 0; tap < 9; ++tap) {
        const float value = planes.At(channel, y + tap / 3 + i / 2, x)[tap % 3 + i % 2];
        sums[tap] = hn::MulAdd(All(value), slope, sums[tap]);
      }
    }
  }
#pragma GCC unroll 9
  for (size_t tap = 0; tap < 9; ++tap) StoreFloats(sums[tap], taps + tap * tap_stride);
}

}  // namespace

void DirectForward(const Convolution shape, const float* filters, const ForwardPictures pictures,
                   float* scratch) {
  const Planes planes(shape, scratch);
  for (size_t picture = 0; picture < pictures.input.rows(); ++picture) {
    planes.Take(shape, &pictures.input(picture, 0));
    float* output = &pictures.output(picture, 0);
    uint8_t* winners = RowOrNull(pictures.winners, picture);
    for (size_t y = 0; y < UsedOf(shape.height, shape.pools); y += 2) {
      for (size_t first = 0; first < shape.outputs; first += kLanes) {
        const Channels channels(first, shape.outputs);
        for (size_t x = 0; x < UsedOf(shape.width, shape.pools); x += 4) {
          const Vectors<8> sums =
              ConvolveBlock(planes, shape.inputs, y, x, filters + first, WholeLines(shape.outputs));
          StoreSquare(shape, {sums[0], sums[1], sums[4], sums[5]}, y, x, channels, output, winners);
          StoreSquare(shape, {sums[2], sums[3], sums[6], sums[7]}, y, x + 2, channels, output,
                      winners);
        }
      }
    }
  }
}

void DirectBackward(const Convolution shape, const BackwardPictures pictures, float* scratch) {
  float* slopes = scratch;  // The gradient of two rows of results, square by square.
  const Planes planes(shape, scratch + 2 * (shape.width + 1) * kLineFloats);
  const MatrixView<float> weights = pictures.weight_gradient;
  for (size_t picture = 0; picture < pictures.input.rows(); ++picture) {
    planes.Take(shape, &pictures.input(picture, 0));
    const float* gradient = &pictures.output_gradient(picture, 0);
    const uint8_t* winners = RowOrNull(pictures.winners, picture);
    for (size_t y = 0; y < UsedOf(shape.height, shape.pools); y += 2) {
      for (size_t first = 0; first < shape.outputs; first += kLanes) {
        for (size_t x = 0; x < UsedOf(shape.width, shape.pools); x += 2) {
          const Vectors<4> square =
              LoadSquare(shape, y, x, {first, shape.outputs}, gradient, winners);
#pragma GCC unroll 4
          for (size_t i = 0; i < 4; ++i) StoreFloats(square[i], slopes + (2 * x + i) * kLanes);
        }
        for (size_t channel = 0; channel < shape.inputs; ++channel) {
          AddRowsToTaps(shape, planes, channel, y, slopes, &weights(channel, first),
                        shape.inputs * weights.stride());
        }
      }
    }
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(DirectForward);
HWY_EXPORT(DirectBackward);

const ConvolutionMethod kDirectConvolution = {
    .filter_floats =
        [](const Convolution& shape) { return 9 * shape.inputs * WholeLines(shape.outputs); },
    .scratch_floats =
        [](const Convolution& shape, size_t /*pictures*/, Direction /*direction*/) {
          return 2 * (shape.width + 1) * kLineFloats +
                 shape.inputs * (shape.height + 3) * (shape.width + 5);
        },
    .prepare =
        [](const Convolution& shape, PanelView<const float> weights, Direction /*direction*/,
           float* filters) {
          const MatrixView<float> rows(filters, weights.rows(), WholeLines(shape.outputs));
          std::fill_n(filters, rows.rows() * rows.columns(), 0.0F);
          weights.ForEachPanel([rows](size_t column, MatrixView<const float> panel) {
            PanelView<float>(rows.Columns(column, column + panel.columns())).Assign(panel);
          });
        },
    .forward =
        [](const auto& shape, auto filters, const auto& pictures, auto scratch) {
          HWY_DYNAMIC_DISPATCH(DirectForward)(shape, filters, pictures, scratch);
        },
    .backward =
        [](const auto& shape, auto /*filters*/, const auto& pictures, auto scratch) {
          HWY_DYNAMIC_DISPATCH(DirectBackward)(shape, pictures, scratch);
        }};

}  // namespace neural::kernels
#endif
