#pragma once

#include <cstddef>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <vector>

#include "data/raw_rows.h"
#include "encoders/pretrained.h"
#include "model/columns/column_kind.h"
#include "neural/core/tensor.h"

namespace neural::data {

// The features that a pretrained encoder makes of a model's picture, or of each of its free texts
// in turn. They are standardised as the training rows' were.
class Embedding {
 public:
  Embedding(std::shared_ptr<const encoders::Pretrained> pretrained, Tensor center_and_scale);

  const encoders::Pretrained& pretrained() const { return *pretrained_; }
  size_t width() const { return center_and_scale_.columns(); }

  // Both give [rows][width()]. `encoder` is the model's input, and `pool` may be null.
  Tensor Of(const Encoder& encoder, Rows rows, ThreadPool* pool, const Progress& progress) const;
  Tensor Of(const Encoder& encoder, const RawRows& rows, ThreadPool& pool,
            const Progress& progress) const;

  Tensor Standardised(Tensor plain) const;

  nlohmann::json Store(const TensorsOut& tensors) const;

 private:
  std::shared_ptr<const encoders::Pretrained> pretrained_;
  Tensor center_and_scale_;  // A row each.
};

// Embeds all of the rows, gives `encoder` the Embedding that fits the `training` ones, and returns
// its features of all. The pretrained encoder must read what the rows hold.
Tensor FitEmbedding(std::shared_ptr<const encoders::Pretrained> pretrained, const RawRows& rows,
                    std::span<const size_t> training, Encoder& encoder, ThreadPool& pool,
                    const Progress& progress);

// Gives `encoder` the Embedding that Store described. That opens no pretrained encoder.
void LoadEmbedding(const nlohmann::json& stored, const TensorsIn& tensors, Encoder& encoder);

// What a network on an embedding takes of some rows: that, and then their dense features.
Tensor BesideEmbedding(MatrixView<const float> embedding, MatrixView<const float> dense);

}  // namespace neural::data
