#include "model/scorers/network_scorer.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/stored_json.h"
#include "model/columns/picture.h"
#include "model/file/stored_file.h"
#include "nn/image/blocks.h"

namespace neural::nn {
namespace {

// Which tensor is whose follows from building the blocks, so first only their sizes are added up.
void ReadBlocks(const Json& stored, size_t file_bytes, NetworkSpec& spec) {
  spec.blocks = ParseBlocks(stored.at("blocks").get<std::string>());
  spec.image = data::ReadImageShape(stored.at("image"));
  auto [output, weights] = OutlineBlocks(spec.image, spec.blocks);
  auto inputs = static_cast<double>(output.values());
  for (const size_t width : spec.hidden) weights += std::exchange(inputs, width) * width;
  if ((weights + inputs * spec.outputs) * sizeof(float) > file_bytes) {
    throw Damaged("its network has more weights than the file holds");
  }
}

size_t InputsOfNetwork(const data::Encoder& encoder, bool skips_embedding) {
  if (skips_embedding) return encoder.features();
  return encoder.features() + encoder.embedding_width();
}

Network ReadNetwork(const Json& stored, const data::TensorsIn& tensors, size_t inputs,
                    size_t outputs) {
  NetworkSpec spec{.inputs = inputs,
                   .hidden = {},
                   .outputs = outputs,
                   .activation = ParseActivation(stored.at("activation").get<std::string>()),
                   .dropout = 0};
  for (const Json& width : ArrayAt(stored, "hidden")) spec.hidden.push_back(AsCount(width));
  if (stored.contains("blocks")) ReadBlocks(stored, tensors.file_bytes, spec);
  // Each width is checked against a tensor that the file really holds before a network is
  // allocated.
  for (size_t layer = 0; spec.blocks.empty() && layer <= spec.hidden.size(); ++layer) {
    const size_t width = layer < spec.hidden.size() ? spec.hidden[layer] : outputs;
    tensors.file.Check(fmt::format("{}layer{}.weight", tensors.prefix, layer + 1),
                       {std::exchange(inputs, width), width});
  }
  Network network(spec);
  for (const auto& [name, values] : network.Parameters()) {
    formats::ReadMatrix(tensors.file, tensors.prefix + name, values);
  }
  return network;
}

}  // namespace

Tensor BesideEmbedding(MatrixView<const float> embedding, MatrixView<const float> dense) {
  // A few other columns would be lost beside hundreds of features of their own size.
  constexpr float kScale = 2;
  Tensor joined({embedding.rows(), embedding.columns() + dense.columns()});
  for (size_t row = 0; row < joined.rows(); ++row) {
    const auto rest = std::ranges::copy(embedding.Row(row), joined.view().Row(row).begin()).out;
    std::ranges::transform(dense.Row(row), rest, [](float value) { return kScale * value; });
  }
  return joined;
}

NetworkScorer::NetworkScorer(Network network, bool skips_embedding)
    : network_(std::move(network)), predictor_(network_), skips_embedding_(skips_embedding) {
  if (!network_.spec()) {
    throw Error("A classifier cannot hold a network that was built from a list of layers.",
                "Build it from a NetworkSpec, or predict with Network::Logits.");
  }
}

void NetworkScorer::CheckFits(const data::Encoder& encoder, size_t classes) const {
  const size_t inputs = InputsOfNetwork(encoder, skips_embedding_);
  if (inputs == network_.inputs() && classes == network_.outputs()) return;
  throw Error(
      fmt::format("A network of {} inputs and {} outputs does not fit {} features and {} classes.",
                  network_.inputs(), network_.outputs(), inputs, classes));
}

size_t NetworkScorer::RowsAtOnce(size_t rows, const ThreadPool* pool) const {
  return predictor_.RowsAtOnce(rows, pool);
}

Tensor NetworkScorer::Logits(const data::Features& features) const {
  if (skips_embedding_ || features.embedding.columns() == 0) {
    return predictor_.Logits(features.dense, nullptr);
  }
  return predictor_.Logits(BesideEmbedding(features.embedding, features.dense), nullptr);
}

Json NetworkScorer::Store(const data::TensorsOut& tensors) const {
  for (const auto& [name, values] : network_.Parameters()) {
    tensors.file.Add(tensors.prefix + name, values);
  }
  const NetworkSpec& spec = *network_.spec();
  Json stored = {{"hidden", spec.hidden}, {"activation", Name(spec.activation)}};
  if (skips_embedding_) stored["skips_embedding"] = true;
  if (!spec.blocks.empty()) {
    stored["blocks"] = ToText(spec.blocks);
    stored["image"] = data::ImageShapeJson(spec.image);
  }
  return stored;
}

std::shared_ptr<const Scorer> LoadNetworkScorer(const Json& stored, const data::TensorsIn& tensors,
                                                const data::Encoder& encoder, size_t classes) {
  const bool skips = stored.value("skips_embedding", false);
  return std::make_shared<NetworkScorer>(
      ReadNetwork(stored, tensors, InputsOfNetwork(encoder, skips), classes), skips);
}

}  // namespace neural::nn
