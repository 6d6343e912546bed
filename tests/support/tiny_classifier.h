#pragma once

#include <utility>
#include <vector>

#include "neural/nn/classifier.h"
#include "support/model_columns.h"

namespace neural::testing {

// Takes a "size" and a "coat". With x = (size - 10) / 2, or 0 if missing, the logit of "cat" is
// max(x, 0), and that of "dog" is 1 + 2 for a white coat, else 1.
inline nn::Classifier TinyClassifier() {
  const data::Encoder encoder(
      {NumberInput("size", {.center = 10, .scale = 0.5F, .marks_missing = true}),
       CategoryInput("coat", {{"grey", "white"}})});
  const nn::NetworkSpec spec{.inputs = 4, .hidden = {2}, .outputs = 2};
  nn::Network network(spec);
  const std::vector<std::vector<float>> values = {
      {1, 0, 0, 0, 0, 0, 0, 1}, {0, 0}, {1, 0, 0, 2}, {0, 1}};
  auto next = values.begin();
  for (const auto& [name, matrix] : network.Parameters()) {
    matrix.Assign({next++->data(), matrix.rows(), matrix.columns()});
  }
  return {encoder, std::move(network), {"cat", "dog"}};
}

}  // namespace neural::testing
