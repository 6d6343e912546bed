#include <fmt/format.h>

#include <cmath>

#include "kernels/elementwise.h"
#include "kernels/multiply.h"
#include "neural/core/error.h"
#include "neural/nn/layers.h"

namespace neural::nn {
namespace {

enum LinearParameter : size_t { kLinearWeight, kLinearBias };

constexpr size_t kMostWeightsInLayer = size_t{1} << 30U;

}  // namespace

size_t Linear::Connect(size_t inputs, Random& random) {
  if (outputs_ > kMostWeightsInLayer / inputs) {
    throw Error(fmt::format("A layer of {} x {} weights is over the limit of {}.", inputs, outputs_,
                            kMostWeightsInLayer),
                "Make it narrower with --hidden.", "hidden");
  }
  parameters_[kLinearWeight] = {"weight", PanelMatrix(inputs, outputs_)};
  parameters_[kLinearBias] = {"bias", PanelMatrix(1, outputs_), /*decays=*/false};
  const double bound = std::sqrt(6.0 / static_cast<double>(inputs + outputs_));
  Tensor weights({inputs, outputs_});
  for (float& weight : weights.values()) weight = (2 * random.Uniform() - 1) * bound;
  parameters_[kLinearWeight].values.view().Assign(weights);
  return outputs_;
}

void Linear::Forward(const Signals& signals, Tile tile) const {
  const PanelView<const float> weights = parameters_[kLinearWeight].values.view();
  // The panels of a single row follow one another without a gap.
  const float* bias = &parameters_[kLinearBias].values.view()(0, tile.column_begin);
  kernels::Multiply({signals.input.Rows(tile.row_begin, tile.row_end)},
                    {weights.Columns(tile.column_begin, tile.column_end)}, bias,
                    tile.Of(signals.output));
}

void Linear::Backward(const Signals& signals, Tile tile) const {
  const PanelView<const float> weights = parameters_[kLinearWeight].values.view();
  kernels::Multiply({signals.output_gradient.Rows(tile.row_begin, tile.row_end)},
                    {weights.Rows(tile.column_begin, tile.column_end), /*transposed=*/true},
                    nullptr, tile.Of(signals.input_gradient));
}

void Linear::ParameterGradient(const Signals& signals, size_t index, Tile tile,
                               MatrixView<float> gradient) const {
  const auto output_gradient = signals.output_gradient.Columns(tile.column_begin, tile.column_end);
  if (index == kLinearBias) {
    kernels::SumRows(output_gradient, gradient);
  } else {
    kernels::Multiply({signals.input.Columns(tile.row_begin, tile.row_end), /*transposed=*/true},
                      {output_gradient}, nullptr, gradient);
  }
}

}  // namespace neural::nn
