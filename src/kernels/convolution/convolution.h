#pragma once

#include <cstddef>
#include <cstdint>

#include "neural/core/matrix_view.h"
#include "neural/core/panel_view.h"

// A matrix of pictures has one in each row, as [height][width][channels], and needs no padding.
// Weights are [3][3][inputs] rows of `outputs` columns, padded as multiply.h describes.
namespace neural::kernels {

inline constexpr size_t kLineFloats = 16;

constexpr size_t WholeLines(size_t floats) {
  return (floats + kLineFloats - 1) / kLineFloats * kLineFloats;
}

// A 3 x 3 convolution that keeps the picture's size, with zeros beyond its edge.
struct Convolution {
  size_t height;
  size_t width;
  size_t inputs;  // Channels.
  size_t outputs;
  // Keeps only the highest of each 2 x 2 pixels. An odd last row or column is left out.
  bool pools;

  size_t output_height() const { return pools ? height / 2 : height; }
  size_t output_width() const { return pools ? width / 2 : width; }
  // The bytes that say, for one picture, which of its four pixels each pooled value came from.
  size_t winners() const {
    return pools ? output_height() * output_width() * WholeLines(outputs) : 0;
  }
};

struct ForwardPictures {
  MatrixView<const float> input;
  MatrixView<float> output;
  MatrixView<uint8_t> winners;  // Empty where no gradient will be needed.
};

struct BackwardPictures {
  MatrixView<const float> input;
  MatrixView<const float> output_gradient;
  MatrixView<const uint8_t> winners;
  MatrixView<float> input_gradient;   // Is overwritten. Empty if it is not needed.
  MatrixView<float> weight_gradient;  // Is added to, picture by picture.
};

enum class Direction { kForward, kBackward };

// One way to compute a convolution. A picture's output and input gradient have the same bits
// whichever pictures come with it.
struct ConvolutionMethod {
  size_t (*filter_floats)(const Convolution& shape);
  size_t (*scratch_floats)(const Convolution& shape, size_t pictures, Direction direction);
  // Turns the weights into the filters that `forward` or `backward` takes.
  void (*prepare)(const Convolution& shape, PanelView<const float> weights, Direction direction,
                  float* filters);
  void (*forward)(const Convolution& shape, const float* filters, const ForwardPictures& pictures,
                  float* scratch);
  void (*backward)(const Convolution& shape, const float* filters, const BackwardPictures& pictures,
                   float* scratch);
};

// Winograd's F(4 x 4, 3 x 3), which needs a quarter of the multiplications (Lavin and Gray 2016).
extern const ConvolutionMethod kWinogradConvolution;

// Term by term, which is faster for the few channels of a picture as it comes. It gives no input
// gradient.
extern const ConvolutionMethod kDirectConvolution;

}  // namespace neural::kernels
