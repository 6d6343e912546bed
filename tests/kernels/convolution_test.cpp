#include "kernels/convolution/convolution.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

#include "kernels/convolution/normalize.h"
#include "kernels/convolution/pool.h"
#include "neural/core/random.h"
#include "neural/nn/padded_matrix.h"
#include "neural/nn/panel_matrix.h"
#include "support/every_target.h"

namespace neural::kernels {
namespace {

// With no padding, so that a sanitizer sees any step past the last pixel.
Tensor NoisePictures(size_t rows, size_t columns, uint64_t seed) {
  Tensor values({rows, columns});
  Random random(seed);
  for (float& value : values.values()) value = 2 * random.Uniform() - 1;
  return values;
}

Tensor FilledWithNan(size_t rows, size_t columns) {
  Tensor values({rows, columns});
  std::ranges::fill(values.values(), std::numeric_limits<float>::quiet_NaN());
  return values;
}

void ExpectNearThroughout(MatrixView<const float> found, const Tensor& expected, double tolerance) {
  size_t faults = 0;
  for (size_t row = 0; row < expected.rows(); ++row) {
    for (size_t i = 0; i < expected.columns(); ++i) {
      faults += std::abs(found(row, i) - expected(row, i)) <= tolerance ? 0 : 1;
    }
  }
  EXPECT_EQ(faults, 0U);
}

struct PlainConvolution {
  PlainConvolution(Convolution convolution, size_t pictures)
      : shape(convolution),
        input(NoisePictures(pictures, shape.height * shape.width * shape.inputs, 1)),
        weights(NoisePictures(9 * shape.inputs, shape.outputs, 2)),
        output({pictures, shape.output_height() * shape.output_width() * shape.outputs}),
        output_gradient(NoisePictures(pictures, output.columns(), 3)),
        input_gradient(input.shape()),
        weight_gradient(weights.shape()) {
    for (size_t picture = 0; picture < pictures; ++picture) {
      for (size_t place = 0; place < output.columns(); ++place) Compute(picture, place);
    }
  }

  // Calls visit(place in the input, row of the weights) for the terms of the result at (y, x).
  template <typename Visit>
  void ForEachTerm(size_t y, size_t x, const Visit& visit) const {
    for (size_t tap = 0; tap < 9; ++tap) {
      const size_t down = y + tap / 3 - 1;
      const size_t across = x + tap % 3 - 1;
      if (down >= shape.height || across >= shape.width) continue;
      for (size_t i = 0; i < shape.inputs; ++i) {
        visit((down * shape.width + across) * shape.inputs + i, tap * shape.inputs + i);
      }
    }
  }

  void Compute(size_t picture, size_t place) {
    const size_t side = shape.pools ? 2 : 1;
    const size_t channel = place % shape.outputs;
    const size_t y = place / shape.outputs / shape.output_width() * side;
    const size_t x = place / shape.outputs % shape.output_width() * side;
    const float* pixels = &input(picture, 0);
    const float* filter = &weights(0, channel);
    std::vector<double> sums(side * side);
    for (size_t i = 0; i < sums.size(); ++i) {
      ForEachTerm(y + i / 2, x + i % 2, [&, sum = &sums[i]](size_t from, size_t row) {
        *sum += pixels[from] * filter[row * shape.outputs];
      });
    }
    const size_t best = std::ranges::max_element(sums) - sums.begin();
    output(picture, place) = sums[best];
    float& slope = output_gradient(picture, place);
    // Rounding may decide a close contest either way, so such a one sends nothing back.
    if (std::ranges::count_if(sums, [&](double sum) { return sum > sums[best] - 1e-3; }) > 1) {
      slope = 0;
    }
    float* of_pixels = &input_gradient(picture, 0);
    float* of_filter = &weight_gradient(0, channel);
    ForEachTerm(y + best / 2, x + best % 2, [&](size_t from, size_t row) {
      of_pixels[from] += slope * filter[row * shape.outputs];
      of_filter[row * shape.outputs] += slope * pixels[from];
    });
  }

  Convolution shape;
  Tensor input;
  Tensor weights;
  Tensor output;
  Tensor output_gradient;
  Tensor input_gradient;
  Tensor weight_gradient;
};

void ExpectLikePlainLoops(const ConvolutionMethod& method, Convolution shape, size_t pictures) {
  SCOPED_TRACE(::testing::Message() << shape.height << " x " << shape.width << " x " << shape.inputs
                                    << " to " << shape.outputs << (shape.pools ? ", pooled" : ""));
  const PlainConvolution plain(shape, pictures);
  nn::PanelMatrix weights(9 * shape.inputs, shape.outputs);
  weights.view().Assign(plain.weights);
  testing::OnEveryTarget([&] {
    Tensor filters = FilledWithNan(1, method.filter_floats(shape));
    Tensor scratch = FilledWithNan(1, method.scratch_floats(shape, pictures, Direction::kForward));
    Tensor output = FilledWithNan(pictures, plain.output.columns());
    std::vector<uint8_t> bytes(pictures * shape.winners());
    const MatrixView<uint8_t> winners(bytes.data(), pictures, shape.winners());
    method.prepare(shape, weights.view(), Direction::kForward, &filters(0, 0));
    method.forward(shape, &filters(0, 0), {plain.input, output.view(), winners}, &scratch(0, 0));
    ExpectNearThroughout(output, plain.output, 2e-4);

    const bool goes_back = &method == &kWinogradConvolution;
    scratch = FilledWithNan(1, method.scratch_floats(shape, pictures, Direction::kBackward));
    Tensor input_gradient = FilledWithNan(pictures, plain.input.columns());
    nn::PaddedMatrix weight_gradient(9 * shape.inputs, shape.outputs);
    method.prepare(shape, weights.view(), Direction::kBackward, &filters(0, 0));
    method.backward(
        shape, &filters(0, 0),
        {plain.input, plain.output_gradient, winners,
         goes_back ? input_gradient.view() : MatrixView<float>(), weight_gradient.view()},
        &scratch(0, 0));
    if (goes_back) ExpectNearThroughout(input_gradient, plain.input_gradient, 2e-4);
    ExpectNearThroughout(weight_gradient.view(), plain.weight_gradient, 5e-4);
  });
}

TEST(Convolution, WinogradMatchesPlainLoops) {
  for (const bool pools : {false, true}) {
    ExpectLikePlainLoops(kWinogradConvolution, {2, 2, 1, 1, pools}, 1);
    ExpectLikePlainLoops(kWinogradConvolution, {7, 7, 16, 32, pools}, 2);
    ExpectLikePlainLoops(kWinogradConvolution, {13, 18, 5, 3, pools}, 4);  // Several runs of tiles.
    ExpectLikePlainLoops(kWinogradConvolution, {3, 5, 70, 115, pools}, 1);  // Several panels.
  }
  ExpectLikePlainLoops(kWinogradConvolution, {1, 1, 64, 48, false}, 15);
}

TEST(Convolution, DirectMatchesPlainLoops) {
  for (const bool pools : {false, true}) {
    ExpectLikePlainLoops(kDirectConvolution, {2, 3, 1, 1, pools}, 1);
    ExpectLikePlainLoops(kDirectConvolution, {8, 8, 1, 16, pools}, 3);
    ExpectLikePlainLoops(kDirectConvolution, {7, 9, 3, 100, pools}, 2);
  }
}

TEST(Normalize, MatchesPlainLoops) {
  constexpr size_t kChannels = 19;
  const Tensor input = NoisePictures(2, 70 * kChannels, 1);
  const Tensor slopes = NoisePictures(2, input.columns(), 2);
  const Tensor figures = NoisePictures(5, 32, 3);  // Centre, scale, shift, slope and base.
  const auto figure = [&](size_t row) { return &figures.view()(row, 0); };
  for (const bool rectifies : {false, true}) {
    Tensor output(input.shape());
    Tensor gradient(input.shape());
    Tensor sums({4, kChannels});
    for (size_t i = 0; i < input.size(); ++i) {
      const size_t channel = i % kChannels;
      const float distance = input.values()[i] - figures(0, channel);
      const float line = distance * figures(1, channel) + figures(2, channel);
      const bool cut = rectifies && line <= 0;
      const float slope = cut ? 0 : slopes.values()[i];
      output.values()[i] = cut ? 0 : line;
      gradient.values()[i] =
          slope * figures(1, channel) + distance * figures(3, channel) + figures(4, channel);
      sums(0, channel) += distance;
      sums(1, channel) += distance * distance;
      sums(2, channel) += slope;
      sums(3, channel) += slope * distance;
    }
    testing::OnEveryTarget([&] {
      const Normalization how = {kChannels, figure(0), figure(1), figure(2), rectifies};
      Tensor found = FilledWithNan(2, input.columns());
      Normalize(how, input, found.view());
      ExpectNearThroughout(found, output, 1e-6);
      NormalizeBackward(how, figure(3), figure(4), input, slopes, found.view());
      ExpectNearThroughout(found, gradient, 1e-6);
      found = FilledWithNan(4, 32);
      SumDistances(how, input, {&found(0, 0), &found(1, 0)});
      SumSlopes(how, input, slopes, {&found(2, 0), &found(3, 0)});
      ExpectNearThroughout(found, sums, 3e-4);
    });
  }
}

TEST(Pool, MatchesPlainLoops) {
  constexpr size_t kChannels = 21;
  Tensor input = NoisePictures(2, 5 * 7 * kChannels, 1);
  for (float& value : input.values()) value = std::round(2 * value);  // Many ties.
  const Tensor slopes = NoisePictures(2, 2 * 2 * kChannels, 2);
  for (const bool averages : {false, true}) {
    Tensor output(slopes.shape());
    Tensor gradient(input.shape());
    for (size_t i = 0; i < output.size(); ++i) {
      const size_t window = i / kChannels;  // Each is 2 x 3 pixels.
      const size_t corner = window / 4 * 35 + window % 4 / 2 * 14 + window % 2 * 3;
      size_t best = corner * kChannels + i % kChannels;
      for (const size_t step : {0, 1, 2, 7, 8, 9}) {
        const size_t place = (corner + step) * kChannels + i % kChannels;
        if (input.values()[place] > input.values()[best]) best = place;
        output.values()[i] += input.values()[place] / 6;
        if (averages) gradient.values()[place] = slopes.values()[i] / 6;
      }
      if (averages) continue;
      output.values()[i] = input.values()[best];
      gradient.values()[best] = slopes.values()[i];
    }
    testing::OnEveryTarget([&] {
      const Pooling how = {5, 7, kChannels, 2, 3, averages};
      Tensor found = FilledWithNan(2, output.columns());
      Pool(how, input, found.view());
      ExpectNearThroughout(found, output, 1e-6);
      found = FilledWithNan(2, input.columns());
      PoolBackward(how, input, slopes, found.view());
      ExpectNearThroughout(found, gradient, 1e-6);
    });
  }
}

}  // namespace
}  // namespace neural::kernels
