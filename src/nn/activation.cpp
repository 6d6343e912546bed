#include <array>

#include "core/enum_names.h"
#include "kernels/elementwise.h"
#include "neural/nn/layers.h"

namespace neural::nn {
namespace {

// Both in the order of Activation.
constexpr std::array<std::string_view, 6> kActivationNames = {"relu", "leaky-relu", "sigmoid",
                                                              "tanh", "gelu",       "silu"};
constexpr std::array<kernels::ActivationFunction, 6> kActivationKernels = {{
    {kernels::Nonlinearity::kRelu},
    {kernels::Nonlinearity::kLeakyRelu, kLeakyReluSlope},
    {kernels::Nonlinearity::kSigmoid},
    {kernels::Nonlinearity::kTanh},
    {kernels::Nonlinearity::kGelu},
    {kernels::Nonlinearity::kSilu},
}};

}  // namespace

std::string_view Name(Activation activation) {
  return kActivationNames.at(static_cast<size_t>(activation));
}

Activation ParseActivation(std::string_view name) {
  return ParseEnum<Activation>(name, kActivationNames, "activation");
}

void ActivationLayer::Forward(const Signals& signals, Tile tile) const {
  kernels::Activate(kActivationKernels.at(static_cast<size_t>(activation_)), tile.Of(signals.input),
                    tile.Of(signals.output));
}

void ActivationLayer::Backward(const Signals& signals, Tile tile) const {
  kernels::ActivateBackward(kActivationKernels.at(static_cast<size_t>(activation_)),
                            tile.Of(signals.input), tile.Of(signals.output_gradient),
                            tile.Of(signals.input_gradient));
}

}  // namespace neural::nn
