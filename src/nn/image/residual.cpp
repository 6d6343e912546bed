#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "neural/nn/image_layers.h"
#include "nn/image/image_layer.h"

namespace neural::nn {
namespace {

// The branch beside the shortcut is a convolution, a normalisation, and both once more.
constexpr size_t kBranchSteps = 4;

// Where each step's parameters begin among the block's, and last where they end.
using ParameterStarts = std::array<size_t, kBranchSteps + 1>;

void AddShortcut(MatrixView<const float> values, MatrixView<float> sums) {
  for (size_t row = 0; row < sums.rows(); ++row) {
    std::ranges::transform(values.Row(row), sums.Row(row), sums.Row(row).begin(), std::plus());
  }
}

class ResidualPass final : public ImagePass {
 public:
  ResidualPass(std::vector<std::unique_ptr<ImagePass>> steps, ParameterStarts starts,
               size_t most_rows, size_t width)
      : steps_(std::move(steps)),
        starts_(starts),
        group_rows_(DivideUp(most_rows, kMostRowGroups)),
        values_(kBranchSteps - 1, PaddedMatrix(most_rows, width)),
        gradients_(2, PaddedMatrix(most_rows, width)) {}

  size_t scratch_floats() const override { return steps_.front()->scratch_floats(); }

  void Forward(const Signals& signals, Workers& workers) override {
    for (size_t i = 0; i < kBranchSteps; ++i) steps_[i]->Forward(OfStep(i, signals), workers);
    workers.ForEachGroup(signals.input.rows(), group_rows_, [&](RowGroup group) {
      AddShortcut(group.Of(signals.input), group.Of(signals.output));
    });
  }

  void Backward(const Signals& signals, Workers& workers) override {
    for (size_t i = kBranchSteps; i-- > 0;) steps_[i]->Backward(OfStep(i, signals), workers);
    if (signals.input_gradient.data() == nullptr) return;
    workers.ForEachGroup(signals.input.rows(), group_rows_, [&](RowGroup group) {
      AddShortcut(group.Of(signals.output_gradient), group.Of(signals.input_gradient));
    });
  }

  void Gradient(size_t index, Tile tile, MatrixView<float> gradient) const override {
    const size_t step = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
    steps_[step]->Gradient(index - starts_[step], tile, gradient);
  }

  void EndStep(uint64_t step) override {
    for (const auto& pass : steps_) pass->EndStep(step);
  }

 private:
  Signals OfStep(size_t step, Signals signals) {
    const size_t rows = signals.input.rows();
    if (step > 0) {
      signals.input = values_[step - 1].view().Rows(0, rows);
      signals.input_gradient = gradients_[(step - 1) % 2].view().Rows(0, rows);
    }
    if (step + 1 < kBranchSteps) {
      signals.output = values_[step].view().Rows(0, rows);
      signals.output_gradient = gradients_[step % 2].view().Rows(0, rows);
    }
    return signals;
  }

  std::vector<std::unique_ptr<ImagePass>> steps_;
  ParameterStarts starts_;
  size_t group_rows_;
  std::vector<PaddedMatrix> values_;     // Between the steps.
  std::vector<PaddedMatrix> gradients_;  // Each step reads one and writes the other.
};

class Residual final : public ImageOperation {
 public:
  data::ImageShape Connect(data::ImageShape input, bool /*is_first_layer*/, Random& random,
                           std::vector<Parameter>& parameters) override {
    for (size_t i = 0; i < kBranchSteps; ++i) {
      steps_[i] = i % 2 == 0 ? ConvolutionOperation(input.channels, /*pools=*/false)
                             : NormalizationOperation(/*rectifies=*/true);
      steps_[i]->Connect(input, /*is_first_layer=*/false, random, parameters);
      starts_[i + 1] = parameters.size();
      for (Parameter& added : OfStep(i, std::span(parameters))) {
        added.name = fmt::format("{}.{}", i + 1, added.name);
      }
    }
    width_ = input.values();
    return input;
  }

  FrozenOperation Freeze(std::span<const Parameter> parameters) const override {
    std::array<FrozenOperation, kBranchSteps> steps;
    for (size_t i = 0; i < kBranchSteps; ++i) steps[i] = steps_[i]->Freeze(OfStep(i, parameters));
    return [steps = std::move(steps)](MatrixView<const float> input, MatrixView<float> output) {
      PaddedMatrix between(input.rows(), input.columns());
      for (size_t i = 0; i < kBranchSteps; i += 2) {
        steps[i](i == 0 ? input : output, between.view());
        steps[i + 1](between.view(), output);
      }
      AddShortcut(input, output);
    };
  }

  std::unique_ptr<ImagePass> StartTraining(std::span<Parameter> parameters,
                                           size_t most_rows) const override {
    std::vector<std::unique_ptr<ImagePass>> passes(kBranchSteps);
    for (size_t i = 0; i < kBranchSteps; ++i) {
      passes[i] = steps_[i]->StartTraining(OfStep(i, parameters), most_rows);
    }
    return std::make_unique<ResidualPass>(std::move(passes), starts_, most_rows, width_);
  }

 private:
  template <typename T>
  std::span<T> OfStep(size_t step, std::span<T> parameters) const {
    return parameters.subspan(starts_[step], starts_[step + 1] - starts_[step]);
  }

  std::array<std::unique_ptr<ImageOperation>, kBranchSteps> steps_;
  ParameterStarts starts_{};
  size_t width_ = 0;
};

}  // namespace

std::unique_ptr<Layer> ResidualBlock() {
  return std::make_unique<ImageLayer>(std::make_unique<Residual>());
}

}  // namespace neural::nn
