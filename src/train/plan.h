#pragma once

#include <cstddef>
#include <vector>

#include "neural/nn/network.h"

// Decides which tiles a training step runs where. This shapes its speed, never its result.
namespace neural::train {

// Divides a matrix into parts: panels of columns, and those by rows when panels would be too thin.
class Tiling {
 public:
  static Tiling ByRows(size_t columns, size_t parts) { return {columns, 1, parts}; }
  static Tiling ByPanels(size_t columns, size_t most_parts);

  size_t parts() const { return panels_ * bands_; }

  // May have no rows. Rows begin on a multiple of `row_step`.
  nn::Tile Part(size_t index, size_t rows, size_t row_step = 1) const;

 private:
  Tiling(size_t columns, size_t panels, size_t bands)
      : columns_(columns), panels_(panels), bands_(bands) {}

  size_t columns_;
  size_t panels_;
  size_t bands_;
};

// Layers [begin, end), run one after another on each part, in one parallel loop.
struct Stage {
  size_t begin;
  size_t end;
  Tiling tiling;
};

// A tile of one parameter, whose gradient is made and used while it is in the cache.
struct UpdateTile {
  static constexpr size_t kMostRows = 128;
  static constexpr size_t kMostColumns = 160;

  size_t layer;
  size_t index;      // Among the layer's parameters.
  size_t parameter;  // Among the network's.
  nn::Tile tile;
};

// Wide layers are divided by panel, so that each core keeps its own weights in its cache from one
// step to the next. The narrow layers that end a network, the loss and the way back through them
// are divided by row, and so need no join between them.
struct Plan {
  Plan(nn::Network& network, size_t batch_size, size_t threads);

  size_t row_parts = 1;
  std::vector<Stage> forward;
  size_t narrow_begin = 0;           // The first layer that runs forward by rows.
  size_t narrow_backward_begin = 0;  // The first that runs backward by rows.
  std::vector<Stage> backward;       // In the order in which they run.
  std::vector<UpdateTile> updates;
  bool worth_sharing = false;  // If not, one thread is faster than several.
};

}  // namespace neural::train
