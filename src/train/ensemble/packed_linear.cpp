#include "train/ensemble/packed_linear.h"

#include <algorithm>

#include "kernels/multiply.h"
#include "kernels/ramps.h"
#include "neural/core/error.h"

namespace neural::train {
namespace {

enum PackedParameter : size_t { kPackedWeight, kPackedBias };

}  // namespace

size_t PackedLinear::Connect(size_t /*inputs*/, Random& random) {
  const size_t outputs = linear_.Connect(packing_.features, random);
  parameters_ = linear_.Parameters();
  return outputs;
}

void PackedLinear::Forward(const nn::Signals& signals, nn::Tile tile) const {
  const MatrixView<const float> input = signals.input.Rows(tile.row_begin, tile.row_end);
  const PanelView<const float> all_weights = parameters_[kPackedWeight].values.view();
  const float* biases = &parameters_[kPackedBias].values.view()(0, tile.column_begin);
  // A panel of the output stays in the first-level cache while every group is added to it.
  all_weights.Columns(tile.column_begin, tile.column_end)
      .ForEachPanel([&](size_t column, MatrixView<const float> weights) {
        const auto out = tile.Of(signals.output).Columns(column, column + weights.columns());
        if (packing_.plain > 0) {
          kernels::Multiply({input.Columns(0, packing_.plain)}, {weights.Rows(0, packing_.plain)},
                            biases + column, out);
        }
        for (size_t row = 0; packing_.plain == 0 && row < out.rows(); ++row) {
          std::copy_n(biases + column, out.columns(), &out(row, 0));
        }
        size_t place = packing_.plain;
        for (const auto& [first, count, zero_knot] : packing_.groups) {
          const auto add = zero_knot ? kernels::AddRamps : kernels::AddOneHot;
          add({input.Columns(place, place + 1), 0, zero_knot.value_or(0)},
              weights.Rows(first, first + count), out);
          ++place;
        }
      });
}

void PackedLinear::Backward(const nn::Signals& /*signals*/, nn::Tile /*tile*/) const {
  throw Error("Packed rows have no gradient, so their layer must be the first.");
}

void PackedLinear::ParameterGradient(const nn::Signals& signals, size_t index, nn::Tile tile,
                                     MatrixView<float> gradient) const {
  if (index == kPackedBias) return linear_.ParameterGradient(signals, index, tile, gradient);
  if (tile.row_begin < packing_.plain) {
    nn::Tile plain = tile;
    plain.row_end = std::min(tile.row_end, packing_.plain);
    linear_.ParameterGradient(signals, index, plain,
                              gradient.Rows(0, plain.row_end - plain.row_begin));
  }
  const auto ends_before_tile = [&tile](const data::FeatureGroup& group) {
    return group.first + group.count <= tile.row_begin;
  };
  const std::vector<data::FeatureGroup>& groups = packing_.groups;
  const size_t first_group =
      std::ranges::partition_point(groups, ends_before_tile) - groups.begin();
  const PanelView<const float> weights = parameters_[kPackedWeight].values.view();
  tile.Of(weights).ForEachPanel([&](size_t column, MatrixView<const float> panel) {
    const size_t left = tile.column_begin + column;
    const auto output_gradient = signals.output_gradient.Columns(left, left + panel.columns());
    for (size_t i = first_group; i < groups.size() && groups[i].first < tile.row_end; ++i) {
      const auto& [first, count, zero_knot] = groups[i];
      const size_t begin = std::max(first, tile.row_begin);
      const size_t end = std::min(first + count, tile.row_end);
      const size_t place = packing_.plain + i;
      const auto sum = zero_knot ? kernels::RampGradient : kernels::OneHotGradient;
      sum({signals.input.Columns(place, place + 1), begin - first, zero_knot.value_or(0)},
          output_gradient,
          gradient.Rows(begin - tile.row_begin, end - tile.row_begin)
              .Columns(column, column + panel.columns()));
    }
  });
}

}  // namespace neural::train
