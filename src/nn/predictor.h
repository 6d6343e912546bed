#pragma once

#include <cstddef>
#include <vector>

#include "neural/nn/network.h"
#include "nn/image/image_layer.h"

namespace neural::nn {

// A network made ready to predict, which for convolutions takes as long as several rows do. The
// network must outlive it, and not change meanwhile. Calls are safe from many threads at once.
class Predictor {
 public:
  explicit Predictor(const Network& network);

  // How many of `rows` should go through the layers together: enough to share the loads of the
  // weights, and few enough to stay in the cache. `pool` may be null, here and below.
  size_t RowsAtOnce(size_t rows, const ThreadPool* pool) const;

  // As Network::Logits.
  Tensor Logits(MatrixView<const float> rows, ThreadPool* pool) const;
  Tensor Logits(const data::Dataset& rows, ThreadPool* pool) const;

 private:
  template <typename CopyRow>
  Tensor PredictRows(size_t rows, size_t features, const CopyRow& copy_row, ThreadPool* pool) const;
  template <typename CopyRow>
  void PredictRun(const CopyRow& copy_row, size_t first, MatrixView<float> logits) const;

  const Network& network_;
  std::vector<FrozenOperation> frozen_;  // For each layer; empty unless it is an ImageLayer.
  bool has_image_layers_ = false;
};

}  // namespace neural::nn
