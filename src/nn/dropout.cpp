#include <fmt/format.h>

#include <algorithm>

#include "kernels/elementwise.h"
#include "neural/core/error.h"
#include "neural/nn/layers.h"

namespace neural::nn {

Dropout::Dropout(float rate) : rate_(rate) {
  if (!(rate >= 0 && rate < 1)) {
    throw Error(fmt::format("The dropout rate is {}.", rate),
                "Give --dropout a share of at least 0 and below 1.", "dropout");
  }
}

void Dropout::Forward(const Signals& signals, Tile tile) const {
  const MatrixView<const float> input = tile.Of(signals.input);
  const MatrixView<float> output = tile.Of(signals.output);
  if (signals.seeds.empty()) {
    for (size_t row = 0; row < input.rows(); ++row) {
      std::ranges::copy(input.Row(row), output.Row(row).begin());
    }
  } else {
    kernels::Drop(rate_, signals.seeds.subspan(tile.row_begin), tile.column_begin, input, output);
  }
}

// The same seeds drop the same places, so no mask is stored.
void Dropout::Backward(const Signals& signals, Tile tile) const {
  kernels::Drop(rate_, signals.seeds.subspan(tile.row_begin), tile.column_begin,
                tile.Of(signals.output_gradient), tile.Of(signals.input_gradient));
}

}  // namespace neural::nn
