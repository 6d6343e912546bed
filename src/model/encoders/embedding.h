#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "encoders/pretrained.h"
#include "neural/core/tensor.h"

namespace neural::data {

// A pretrained encoder as one column uses it: its embeddings are standardised as the training
// rows' were.
class Embedding {
 public:
  // `center_and_scale` has a row of each.
  Embedding(std::shared_ptr<const encoders::Pretrained> pretrained, Tensor center_and_scale);

  // `plain` is what the encoder makes of all rows.
  static Embedding Fit(std::shared_ptr<const encoders::Pretrained> pretrained,
                       MatrixView<const float> plain, std::span<const size_t> training);

  const encoders::Pretrained& pretrained() const { return *pretrained_; }
  size_t width() const { return center_and_scale_.columns(); }
  MatrixView<const float> center_and_scale() const { return center_and_scale_; }

  void Standardise(MatrixView<float> plain) const;
  // Undoes that for one row.
  void Restore(std::span<const float> standard, std::span<float> plain) const;

 private:
  std::shared_ptr<const encoders::Pretrained> pretrained_;
  Tensor center_and_scale_;
};

}  // namespace neural::data
