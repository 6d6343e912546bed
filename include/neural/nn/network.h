#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "neural/core/matrix_view.h"
#include "neural/core/panel_view.h"
#include "neural/core/tensor.h"
#include "neural/core/thread_pool.h"
#include "neural/data/dataset.h"
#include "neural/nn/image_layers.h"
#include "neural/nn/layers.h"

namespace neural::nn {

// A multilayer perceptron: for each hidden width a Linear, the activation and any Dropout, and
// then a Linear to the outputs. A convolutional network has its blocks, and any Dropout, before
// that.
struct NetworkSpec {
  size_t inputs = 0;
  std::vector<size_t> hidden = {300};
  size_t outputs = 0;
  Activation activation = Activation::kRelu;
  float dropout = 0;
  std::vector<Block> blocks;
  data::ImageShape image;  // For the blocks: how the inputs make a picture.

  bool operator==(const NetworkSpec&) const = default;
};

// A matrix of a network or a trainer, valid as long as its owner.
template <typename T>
struct NamedMatrix {
  std::string name;
  PanelView<T> values;
};

// Layers in sequence, from features to logits. Const calls are safe from many threads at once.
class Network {
 public:
  // The seed decides the first weights. All throw Error for a width of 0 or a layer too large.
  explicit Network(const NetworkSpec& spec, uint64_t seed = 1);
  Network(std::vector<std::unique_ptr<Layer>> layers, size_t inputs, uint64_t seed = 1);
  Network(std::vector<std::unique_ptr<Layer>> layers, data::ImageShape image, uint64_t seed = 1);
  Network(Network&&) = default;
  Network& operator=(Network&&) = default;

  // What it was built from; unset if that was a list of layers.
  const std::optional<NetworkSpec>& spec() const { return spec_; }

  size_t inputs() const { return widths_.front(); }
  size_t outputs() const { return widths_.back(); }

  size_t layer_count() const { return layers_.size(); }
  Layer& layer(size_t index) { return *layers_[index]; }
  const Layer& layer(size_t index) const { return *layers_[index]; }
  // Layer i takes widths()[i] values a row and gives widths()[i + 1].
  const std::vector<size_t>& widths() const { return widths_; }

  // "layer1.weight", "layer1.bias", "layer2.weight" and so on, counting the layers that have any.
  std::vector<NamedMatrix<float>> Parameters();
  std::vector<NamedMatrix<const float>> Parameters() const;

  // [rows][outputs()]. A row's bits depend neither on the other rows nor on the threads. Throws
  // Error unless rows have inputs() values.
  Tensor Logits(MatrixView<const float> rows) const;  // On the calling thread.
  Tensor Logits(MatrixView<const float> rows, ThreadPool& pool) const;
  Tensor Logits(const data::Dataset& rows, ThreadPool& pool) const;

 private:
  void ConnectLayers(std::optional<data::ImageShape> image, uint64_t seed);

  std::vector<std::unique_ptr<Layer>> layers_;
  std::vector<size_t> widths_;
  std::optional<NetworkSpec> spec_;
};

}  // namespace neural::nn
