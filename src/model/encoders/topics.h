#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "neural/core/tensor.h"

namespace neural::data {

// What the training texts of a column are about. With few classes a model is sure even of a text
// about something else, which its embedding still gives away.
struct Topics {
  Tensor directions;  // For each class its mean embedding, at length 1. No rows: no text is far.
  double least_cosine = -1;

  // Whether an embedding's cosine with every direction is under the least.
  bool IsFar(std::span<const float> embedding) const;
};

// From the `chosen` rows of the embeddings and the labels. The limit is one that next to no new
// text of their kind falls under.
Topics FitTopics(MatrixView<const float> embeddings, std::span<const int32_t> labels,
                 std::span<const size_t> chosen, size_t classes);

}  // namespace neural::data
