#pragma once

#include <cstddef>
#include <vector>

#include "kernels/sparse_descent.h"
#include "neural/nn/network.h"

// Decides which tiles a training step runs where. This shapes its speed, never its result.
namespace neural::train {

// Divides a matrix into parts: panels of columns, and those by rows when panels would be too thin.
class Tiling {
 public:
  static Tiling ByRows(size_t columns, size_t parts) { return {columns, 1, parts}; }
  static Tiling ByPanels(size_t columns, size_t most_parts);

  size_t panels() const { return panels_; }
  size_t parts() const { return panels_ * bands_; }
  size_t PanelOf(size_t part) const { return part / bands_; }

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

// A tile of one parameter. Its gradient is made a few rows at a time, and used while they are in
// the cache.
struct UpdateTile {
  static constexpr size_t kMostRows = kernels::kMostSparseDescentRows;
  static constexpr size_t kRowsAtOnce = 128;
  static constexpr size_t kMostColumns = 160;

  size_t layer;
  size_t index;      // Among the layer's parameters.
  size_t parameter;  // Among the network's.
  bool is_product;   // Whether these are the weights of a Linear.
  nn::Tile tile;
};

// Moving a cache line between cores can cost more than all the arithmetic on it. So wide layers are
// divided by panel, and each core keeps its own weights, outputs and gradients from one step to the
// next. Only the narrow layers that end a network, and the loss, are divided by row.
struct Plan {
  // With `cheap_rows`, each panel of the first layer loads the batch for itself.
  Plan(nn::Network& network, size_t batch_size, bool cheap_rows, size_t most_threads);

  size_t threads;  // Fewer than offered when there is too little work to share.
  // The layers before this one work on pictures. Each runs as a loop of its own, divided by row.
  size_t image_end;
  size_t first_learner = 0;  // The first layer with parameters, where the backward pass ends.
  Tiling by_rows;
  Tiling load;                    // There is a copy of the batch for each of its panels.
  bool loads_in_forward = false;  // Each part of the first forward stage loads what it will read.
  std::vector<Stage> forward;
  size_t narrow_begin;                           // The first layer that runs forward by rows.
  size_t narrow_backward_begin = 0;              // The first that runs backward by rows.
  std::vector<Stage> backward;                   // In the order in which they run.
  std::vector<std::vector<UpdateTile>> updates;  // For each thread.
  // For each layer, how many copies there are of its output, and of that output's gradient.
  std::vector<size_t> output_copies;
  std::vector<size_t> gradient_copies;
};

}  // namespace neural::train
