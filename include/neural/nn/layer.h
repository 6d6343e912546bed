#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "neural/core/matrix_view.h"
#include "neural/core/random.h"
#include "neural/nn/padded_matrix.h"
#include "neural/nn/panel_matrix.h"

namespace neural::nn {

// A block of a matrix: the work of one call. Its columns begin on a multiple of
// PaddedMatrix::kLine, and end on one or at the matrix's edge.
struct Tile {
  size_t row_begin = 0;
  size_t row_end = 0;
  size_t column_begin = 0;
  size_t column_end = 0;

  template <typename View>
  View Of(View matrix) const {
    return matrix.Rows(row_begin, row_end).Columns(column_begin, column_end);
  }
};

// What flows through one layer for one batch: views of PaddedMatrix, with a row a sample.
struct Signals {
  MatrixView<const float> input;
  MatrixView<float> output;  // For Forward to write; no call may read it.
  // The rest is empty when predicting. Gradients are those of the loss.
  MatrixView<const float> output_gradient;
  MatrixView<float> input_gradient;
  std::span<const uint64_t> seeds;  // One a row, new for each layer and epoch.
};

// Numbers that training changes.
struct Parameter {
  std::string name;
  PanelMatrix values;
  bool decays = true;     // Whether weight decay applies.
  bool optimized = true;  // False for numbers that the layer keeps up itself, without a gradient.
};

// One stage of a network. The const calls run on many threads at once, each for its own tile, and
// must give a value the same bits whichever tile it falls in.
class Layer {
 public:
  virtual ~Layer() = default;

  // Called once, by the network: makes the parameters, and returns the width of the output.
  virtual size_t Connect(size_t inputs, Random& random) = 0;

  // True when each output depends only on the input in its own place. Such a layer runs on its
  // neighbour's tile while that is still in the cache, and may read nothing outside the tile.
  virtual bool IsElementwise() const = 0;

  // Fills a tile of signals.output.
  virtual void Forward(const Signals& signals, Tile tile) const = 0;

  // Fills a tile of signals.input_gradient.
  virtual void Backward(const Signals& signals, Tile tile) const = 0;

  // A layer that learns overrides both. The second writes the gradient of a tile of
  // Parameters()[index], summed over the batch, to `gradient`, which has the tile's size. It must
  // not read the parameters: other tiles are being updated meanwhile. Here the tile's rows, too,
  // begin on a multiple of PaddedMatrix::kLine.
  virtual std::span<Parameter> Parameters() { return {}; }
  virtual void ParameterGradient(const Signals& signals, size_t index, Tile tile,
                                 MatrixView<float> gradient) const;
};

}  // namespace neural::nn
