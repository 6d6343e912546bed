#include "neural/nn/network.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "kernels/flush_subnormals.h"
#include "neural/core/error.h"

namespace neural::nn {
namespace {

// Rows that go through the layers together: enough to share the loads of the weights, and few
// enough to stay in the cache.
constexpr size_t kRowsPredictedAtOnce = 96;

// Keeps the first weights apart from a trainer's draws, which may have the same seed.
constexpr uint64_t kFirstWeightsStream = ~uint64_t{0};

std::vector<std::unique_ptr<Layer>> LayersOf(const NetworkSpec& spec) {
  const Dropout dropout(spec.dropout);
  std::vector<std::unique_ptr<Layer>> layers;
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

// Fills `logits`, whose first row is row `first` of those that `copy_row` gives.
template <typename CopyRow>
void PredictRun(const Network& network, const CopyRow& copy_row, size_t first,
                MatrixView<float> logits) {
  const kernels::FlushSubnormals flush;
  const size_t most_rows = std::min(logits.rows(), kRowsPredictedAtOnce);
  // Each layer reads one half and writes the other.
  PaddedMatrix halves(2 * most_rows, std::ranges::max(network.widths()));
  for (size_t done = 0; done < logits.rows(); done += most_rows) {
    const size_t rows = std::min(most_rows, logits.rows() - done);
    const auto values = [&](size_t layer) {
      const size_t top = layer % 2 * most_rows;
      return Tile{top, top + rows, 0, network.widths()[layer]}.Of(halves.view());
    };
    for (size_t row = 0; row < rows; ++row) copy_row(first + done + row, values(0).Row(row));
    for (size_t i = 0; i < network.layer_count(); ++i) {
      network.layer(i).Forward({values(i), values(i + 1)}, {0, rows, 0, network.widths()[i + 1]});
    }
    for (size_t row = 0; row < rows; ++row) {
      std::ranges::copy(values(network.layer_count()).Row(row), logits.Row(done + row).begin());
    }
  }
}

template <typename CopyRow>
Tensor PredictRows(const Network& network, size_t rows, size_t features, const CopyRow& copy_row,
                   ThreadPool* pool) {
  if (features != network.inputs()) {
    throw Error(fmt::format("The network takes {} features a row, but the rows have {}.",
                            network.inputs(), features));
  }
  Tensor logits({rows, network.outputs()});
  const size_t groups = (rows + kRowsPredictedAtOnce - 1) / kRowsPredictedAtOnce;
  // More runs than threads, so that a thread that falls behind can be helped.
  const size_t runs = std::min(groups, pool != nullptr ? 8 * pool->threads() : 1);
  const auto predict = [&](size_t run) {
    const size_t begin = rows * run / runs;
    PredictRun(network, copy_row, begin, logits.view().Rows(begin, rows * (run + 1) / runs));
  };
  if (pool != nullptr) {
    pool->ParallelFor(runs, predict);
  } else if (runs > 0) {
    predict(0);
  }
  return logits;
}

Tensor PredictMatrix(const Network& network, MatrixView<const float> rows, ThreadPool* pool) {
  const auto copy_row = [rows](size_t row, std::span<float> out) {
    std::ranges::copy(rows.Row(row), out.begin());
  };
  return PredictRows(network, rows.rows(), rows.columns(), copy_row, pool);
}

}  // namespace

Network::Network(const NetworkSpec& spec, uint64_t seed)
    : Network(LayersOf(spec), spec.inputs, seed) {
  spec_ = spec;
}

Network::Network(std::vector<std::unique_ptr<Layer>> layers, size_t inputs, uint64_t seed)
    : layers_(std::move(layers)), widths_{inputs} {
  if (inputs == 0) throw Error("A network needs at least one input.");
  if (layers_.empty()) throw Error("A network needs at least one layer.");
  Random random(seed, kFirstWeightsStream);
  for (const auto& layer : layers_) {
    if (!layer) throw Error("A network's layer is null.");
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
  return PredictMatrix(*this, rows, nullptr);
}

Tensor Network::Logits(MatrixView<const float> rows, ThreadPool& pool) const {
  return PredictMatrix(*this, rows, &pool);
}

Tensor Network::Logits(const data::Dataset& rows, ThreadPool& pool) const {
  const auto copy_row = [&rows](size_t row, std::span<float> out) { rows.CopyRow(row, out); };
  return PredictRows(*this, rows.rows(), rows.features(), copy_row, &pool);
}

}  // namespace neural::nn
