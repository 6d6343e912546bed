#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "neural/nn/layer.h"

namespace neural::nn {

// output = input x weight + bias, with "weight" [inputs][outputs] and "bias" [1][outputs]. Weights
// start uniform within +-sqrt(6 / (inputs + outputs)) (Glorot and Bengio 2010), biases at 0.
class Linear final : public Layer {
 public:
  explicit Linear(size_t outputs) : outputs_(outputs) {}

  size_t Connect(size_t inputs, Random& random) override;
  bool IsElementwise() const override { return false; }
  void Forward(const Signals& signals, Tile tile) const override;
  void Backward(const Signals& signals, Tile tile) const override;
  std::span<Parameter> Parameters() override { return parameters_; }
  void ParameterGradient(const Signals& signals, size_t index, Tile tile,
                         MatrixView<float> gradient) const override;

 private:
  size_t outputs_;
  std::array<Parameter, 2> parameters_;
};

// The base of layers that map each value on its own.
class ElementwiseLayer : public Layer {
 public:
  size_t Connect(size_t inputs, Random& /*random*/) override { return inputs; }
  bool IsElementwise() const final { return true; }
};

enum class Activation {
  kRelu,       // max(x, 0)
  kLeakyRelu,  // max(x, kLeakyReluSlope x)
  kSigmoid,    // 1 / (1 + exp(-x))
  kTanh,
  kGelu,  // x (1 + erf(x / sqrt(2))) / 2
  kSilu,  // x sigmoid(x)
};

inline constexpr float kLeakyReluSlope = 0.01F;

// "relu", "leaky-relu", "sigmoid", "tanh", "gelu" or "silu". Parsing another name throws Error.
std::string_view Name(Activation activation);
Activation ParseActivation(std::string_view name);

class ActivationLayer final : public ElementwiseLayer {
 public:
  explicit ActivationLayer(Activation activation) : activation_(activation) {}

  void Forward(const Signals& signals, Tile tile) const override;
  void Backward(const Signals& signals, Tile tile) const override;

 private:
  Activation activation_;
};

// In training, zeroes each value with chance `rate` and divides the others by 1 - rate. In
// prediction, passes all on unchanged.
class Dropout final : public ElementwiseLayer {
 public:
  // Throws Error unless 0 <= rate < 1.
  explicit Dropout(float rate);

  void Forward(const Signals& signals, Tile tile) const override;
  void Backward(const Signals& signals, Tile tile) const override;

 private:
  float rate_;
};

}  // namespace neural::nn
