#include "nn/image/image_layer.h"

#include <fmt/format.h>

#include "neural/core/error.h"

namespace neural::nn {

data::ImageShape ImageLayer::ConnectImage(data::ImageShape input, bool is_first_layer,
                                          Random& random) {
  constexpr size_t kMostValues = size_t{1} << 26U;
  const data::ImageShape output = operation_->Connect(input, is_first_layer, random, parameters_);
  if (output.values() == 0) {
    throw Error(fmt::format("A picture of {} x {} pixels is too small to be pooled.", input.height,
                            input.width),
                "Pool less often in --blocks, or give larger pictures.", "blocks");
  }
  if (output.values() > kMostValues) {
    throw Error(fmt::format("A layer of {} x {} x {} values is over the limit of {}.",
                            output.height, output.width, output.channels, kMostValues),
                "Pool earlier in --blocks, or give smaller pictures.", "blocks");
  }
  return output;
}

void ImageLayer::Forward(const Signals& signals, Tile tile) const {
  PaddedMatrix whole(tile.row_end - tile.row_begin, signals.output.columns());
  Freeze()(signals.input.Rows(tile.row_begin, tile.row_end), whole.view());
  PanelView<float>(tile.Of(signals.output))
      .Assign(whole.view().Columns(tile.column_begin, tile.column_end));
}

size_t ImageLayer::Connect(size_t /*inputs*/, Random& /*random*/) {
  throw Error("A layer for pictures is given rows that have no shape.",
              "Give the Network an ImageShape, and put such layers before any Linear.");
}

void ImageLayer::Backward(const Signals& /*signals*/, Tile /*tile*/) const {
  throw Error("A layer for pictures goes backward only as a layer of a Network, in a Trainer.");
}

}  // namespace neural::nn
