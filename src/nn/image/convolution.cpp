#include "kernels/convolution/convolution.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "kernels/elementwise.h"
#include "neural/core/error.h"
#include "neural/nn/image_layers.h"
#include "nn/image/image_layer.h"

namespace neural::nn {
namespace {

using kernels::Direction;

constexpr size_t kMostChannels = 2048;
constexpr size_t kMostDirectChannels = 4;

// A group should have about 1,024 pixels, to be worth loading the filters and keeping a gradient of
// its own. But a batch has 4 to 16 groups, so that threads can share it. With a power of two, the
// usual batches divide evenly, and a thread keeps the same pictures from layer to layer.
size_t ConvolutionGroupRows(const kernels::Convolution& shape, size_t most_rows) {
  return std::clamp(std::bit_ceil(DivideUp(1024, shape.height * shape.width)),
                    DivideUp(most_rows, kMostRowGroups), DivideUp(most_rows, 4));
}

class ConvolutionPass final : public ImagePass {
 public:
  ConvolutionPass(kernels::Convolution shape, kernels::ConvolutionMethod method,
                  PanelView<const float> weights, size_t most_rows)
      : shape_(shape),
        method_(method),
        weights_(weights),
        group_rows_(ConvolutionGroupRows(shape, most_rows)),
        filter_floats_(method.filter_floats(shape)),
        winners_(most_rows * shape.winners()),
        gradients_({DivideUp(most_rows, group_rows_), weights.rows(), GradientStride()}) {}

  size_t scratch_floats() const override {
    return filter_floats_ + method_.scratch_floats(shape_, group_rows_, Direction::kBackward);
  }

  void Forward(const Signals& signals, Workers& workers) override {
    workers.ForEachGroup(
        signals.input.rows(), group_rows_,
        [&](float* filters) { method_.prepare(shape_, weights_, Direction::kForward, filters); },
        [&](RowGroup group, float* filters) {
          method_.forward(shape_, filters,
                          {group.Of(signals.input), group.Of(signals.output), WinnersOf(group)},
                          filters + filter_floats_);
        });
  }

  void Backward(const Signals& signals, Workers& workers) override {
    groups_ = DivideUp(signals.input.rows(), group_rows_);
    workers.ForEachGroup(
        signals.input.rows(), group_rows_,
        [&](float* filters) {
          if (signals.input_gradient.data() == nullptr) return;
          method_.prepare(shape_, weights_, Direction::kBackward, filters);
        },
        [&](RowGroup group, float* filters) {
          const std::span<float> sums = gradients_.view().Row(group.index);
          std::ranges::fill(sums, 0.0F);
          method_.backward(shape_, filters,
                           {group.Of(signals.input),
                            group.Of(signals.output_gradient),
                            WinnersOf(group),
                            group.Of(signals.input_gradient),
                            {sums.data(), weights_.rows(), shape_.outputs, GradientStride()}},
                           filters + filter_floats_);
        });
  }

  void Gradient(size_t /*index*/, Tile tile, MatrixView<float> gradient) const override {
    for (size_t row = 0; row < gradient.rows(); ++row) {
      const size_t start = (tile.row_begin + row) * GradientStride();
      const Tile of_each_group = {0, groups_, start + tile.column_begin, start + tile.column_end};
      kernels::SumRows(of_each_group.Of(gradients_.view()), gradient.Rows(row, row + 1));
    }
  }

 private:
  size_t GradientStride() const { return kernels::WholeLines(shape_.outputs); }

  MatrixView<uint8_t> WinnersOf(RowGroup group) {
    return group.Of(MatrixView<uint8_t>(winners_.data(), group.end, shape_.winners()));
  }

  kernels::Convolution shape_;
  kernels::ConvolutionMethod method_;
  PanelView<const float> weights_;
  size_t group_rows_;
  size_t filter_floats_;
  std::vector<uint8_t> winners_;  // [rows][pooled values]
  Tensor gradients_;              // [groups][rows of the weights][their columns, padded]
  size_t groups_ = 0;             // Of the last batch.
};

class Convolving final : public ImageOperation {
 public:
  Convolving(size_t channels, bool pools) : shape_{.outputs = channels, .pools = pools} {}

  data::ImageShape Connect(data::ImageShape input, bool is_first_layer, Random& random,
                           std::vector<Parameter>& parameters) override {
    if (shape_.outputs == 0 || std::max(shape_.outputs, input.channels) > kMostChannels) {
      throw Error(
          fmt::format("A convolution goes from {} channels to {}.", input.channels, shape_.outputs),
          fmt::format("Give --blocks from 1 to {} channels.", kMostChannels), "blocks");
    }
    shape_ = {input.height, input.width, input.channels, shape_.outputs, shape_.pools};
    const bool direct = is_first_layer && input.channels <= kMostDirectChannels;
    method_ = direct ? kernels::kDirectConvolution : kernels::kWinogradConvolution;

    Tensor weights({9 * shape_.inputs, shape_.outputs});
    const double bound = 1 / std::sqrt(static_cast<double>(weights.rows()));
    for (float& weight : weights.values()) weight = (2 * random.Uniform() - 1) * bound;
    parameters.push_back({"weight", PanelMatrix(weights.rows(), weights.columns())});
    parameters.back().values.view().Assign(weights);
    return {shape_.output_height(), shape_.output_width(), shape_.outputs};
  }

  FrozenOperation Freeze(std::span<const Parameter> parameters) const override {
    Tensor filters({method_.filter_floats(shape_)});
    method_.prepare(shape_, parameters[0].values.view(), Direction::kForward, &filters(0, 0));
    return [shape = shape_, method = method_, filters = std::move(filters)](
               MatrixView<const float> input, MatrixView<float> output) {
      // Unlike a Tensor, this is not filled with zeros first.
      struct alignas(64) Line : std::array<float, kernels::kLineFloats> {};
      const size_t floats = method.scratch_floats(shape, input.rows(), Direction::kForward);
      const auto scratch =  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
          std::make_unique_for_overwrite<Line[]>(DivideUp(floats, kernels::kLineFloats));
      method.forward(shape, filters.values().data(), {input, output}, scratch[0].data());
    };
  }

  std::unique_ptr<ImagePass> StartTraining(std::span<Parameter> parameters,
                                           size_t most_rows) const override {
    return std::make_unique<ConvolutionPass>(shape_, method_, parameters[0].values.view(),
                                             most_rows);
  }

 private:
  kernels::Convolution shape_;
  kernels::ConvolutionMethod method_{};
};

}  // namespace

std::unique_ptr<ImageOperation> ConvolutionOperation(size_t channels, bool pools) {
  return std::make_unique<Convolving>(channels, pools);
}

std::unique_ptr<Layer> Convolution(size_t channels, bool pools) {
  return std::make_unique<ImageLayer>(ConvolutionOperation(channels, pools));
}

}  // namespace neural::nn
