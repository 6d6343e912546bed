#include "neural/nn/network.h"

#include <fmt/format.h>

#include <utility>

#include "neural/core/error.h"
#include "nn/image/blocks.h"
#include "nn/predictor.h"

namespace neural::nn {
namespace {

// Keeps the first weights apart from a trainer's draws, which may have the same seed.
constexpr uint64_t kFirstWeightsStream = ~uint64_t{0};

std::vector<std::unique_ptr<Layer>> LayersOf(const NetworkSpec& spec) {
  const Dropout dropout(spec.dropout);
  std::vector<std::unique_ptr<Layer>> layers = LayersOfBlocks(spec);
  if (!layers.empty() && spec.dropout > 0) layers.push_back(std::make_unique<Dropout>(dropout));
  for (const size_t width : spec.hidden) {
    layers.push_back(std::make_unique<Linear>(width));
    layers.push_back(std::make_unique<ActivationLayer>(spec.activation));
    if (spec.dropout > 0) layers.push_back(std::make_unique<Dropout>(dropout));
  }
  layers.push_back(std::make_unique<Linear>(spec.outputs));
  return layers;
}

template <typename T>
std::vector<NamedMatrix<T>> NameParameters(const std::vector<std::unique_ptr<Layer>>& layers) {
  std::vector<NamedMatrix<T>> named;
  size_t number = 0;
  for (const auto& layer : layers) {
    if (!layer->Parameters().empty()) ++number;
    for (Parameter& parameter : layer->Parameters()) {
      named.push_back({fmt::format("layer{}.{}", number, parameter.name), parameter.values.view()});
    }
  }
  return named;
}

}  // namespace

Network::Network(const NetworkSpec& spec, uint64_t seed)
    : layers_(LayersOf(spec)), widths_{spec.inputs}, spec_(spec) {
  if (!spec.blocks.empty() && spec.image.values() != spec.inputs) {
    throw Error(fmt::format("A picture of {} x {} x {} values does not fit {} inputs.",
                            spec.image.height, spec.image.width, spec.image.channels, spec.inputs));
  }
  ConnectLayers(spec.image, seed);
}

Network::Network(std::vector<std::unique_ptr<Layer>> layers, size_t inputs, uint64_t seed)
    : layers_(std::move(layers)), widths_{inputs} {
  ConnectLayers(std::nullopt, seed);
}

Network::Network(std::vector<std::unique_ptr<Layer>> layers, data::ImageShape image, uint64_t seed)
    : layers_(std::move(layers)), widths_{image.values()} {
  ConnectLayers(image, seed);
}

void Network::ConnectLayers(std::optional<data::ImageShape> image, uint64_t seed) {
  if (inputs() == 0) throw Error("A network needs at least one input.");
  if (layers_.empty()) throw Error("A network needs at least one layer.");
  Random random(seed, kFirstWeightsStream);
  for (const auto& layer : layers_) {
    if (!layer) throw Error("A network's layer is null.");
    if (ImageLayer* for_pictures = ImageLayer::Of(*layer); for_pictures != nullptr && image) {
      image = for_pictures->ConnectImage(*image, layer == layers_.front(), random);
      widths_.push_back(image->values());
      continue;
    }
    if (!layer->IsElementwise()) image.reset();
    widths_.push_back(layer->Connect(widths_.back(), random));
    if (widths_.back() == 0) {
      throw Error("A network's layer has a width of 0.", "Give each layer at least one output.");
    }
  }
}

std::vector<NamedMatrix<float>> Network::Parameters() { return NameParameters<float>(layers_); }

std::vector<NamedMatrix<const float>> Network::Parameters() const {
  return NameParameters<const float>(layers_);
}

Tensor Network::Logits(MatrixView<const float> rows) const {
  return Predictor(*this).Logits(rows, nullptr);
}

Tensor Network::Logits(MatrixView<const float> rows, ThreadPool& pool) const {
  return Predictor(*this).Logits(rows, &pool);
}

Tensor Network::Logits(const data::Dataset& rows, ThreadPool& pool) const {
  return Predictor(*this).Logits(rows, &pool);
}

}  // namespace neural::nn
