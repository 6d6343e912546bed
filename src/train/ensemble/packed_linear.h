#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "data/packing.h"
#include "neural/nn/layers.h"

namespace neural::train {

// A first layer that takes packed rows, and computes what a Linear with the same parameters would
// from their features.
class PackedLinear final : public nn::Layer {
 public:
  PackedLinear(data::Packing packing, size_t outputs)
      : packing_(std::move(packing)), linear_(outputs) {}

  size_t Connect(size_t inputs, Random& random) override;
  bool IsElementwise() const override { return false; }
  void Forward(const nn::Signals& signals, nn::Tile tile) const override;
  void Backward(const nn::Signals& signals, nn::Tile tile) const override;  // Throws Error.
  std::span<nn::Parameter> Parameters() override { return parameters_; }
  void ParameterGradient(const nn::Signals& signals, size_t index, nn::Tile tile,
                         MatrixView<float> gradient) const override;

 private:
  data::Packing packing_;
  nn::Linear linear_;  // Holds the parameters.
  std::span<nn::Parameter> parameters_;
};

}  // namespace neural::train
