#pragma once

#include <memory>

#include "model/scorers/scorer.h"
#include "neural/nn/network.h"
#include "nn/predictor.h"

namespace neural::nn {

// One network of any embedding and the dense features: a perceptron, a convolutional network or a
// joined ensemble.
class NetworkScorer final : public Scorer {
 public:
  // Throws Error unless it was built from a NetworkSpec, which is all that a model file can
  // describe. With `skips_embedding` it reads only the dense features.
  explicit NetworkScorer(Network network, bool skips_embedding = false);
  NetworkScorer(const NetworkScorer&) = delete;
  NetworkScorer& operator=(const NetworkScorer&) = delete;

  std::string_view name() const override { return "network"; }
  void CheckFits(const data::Encoder& encoder, size_t classes) const override;
  size_t RowsAtOnce(size_t rows, const ThreadPool* pool) const override;
  Tensor Logits(const data::Features& features) const override;
  nlohmann::json Store(const data::TensorsOut& tensors) const override;
  const Network* network() const override { return &network_; }

 private:
  Network network_;
  Predictor predictor_;  // Of that network.
  bool skips_embedding_;
};

// What a network on an embedding takes of some rows: that, and then their dense features.
Tensor BesideEmbedding(MatrixView<const float> embedding, MatrixView<const float> dense);

// Reads what NetworkScorer::Store wrote.
std::shared_ptr<const Scorer> LoadNetworkScorer(const nlohmann::json& stored,
                                                const data::TensorsIn& tensors,
                                                const data::Encoder& encoder, size_t classes);

}  // namespace neural::nn
