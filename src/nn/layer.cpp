#include "neural/nn/layer.h"

#include <stdexcept>

namespace neural::nn {

void Layer::ParameterGradient(const Signals& /*signals*/, size_t /*index*/, Tile /*tile*/,
                              MatrixView<float> /*gradient*/) const {
  throw std::logic_error("A layer that has parameters must override ParameterGradient.");
}

}  // namespace neural::nn
