#include "nn/predictor.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/flush_subnormals.h"
#include "neural/core/error.h"

namespace neural::nn {

Predictor::Predictor(const Network& network) : network_(network), frozen_(network.layer_count()) {
  const kernels::FlushSubnormals flush;
  for (size_t i = 0; i < frozen_.size(); ++i) {
    if (const ImageLayer* layer = ImageLayer::Of(network.layer(i))) {
      frozen_[i] = layer->Freeze();
      has_image_layers_ = true;
    }
  }
}

size_t Predictor::RowsAtOnce(size_t rows, const ThreadPool* pool) const {
  constexpr size_t kMostRows = 96;
  if (!has_image_layers_) return kMostRows;
  // Even one picture is worth a thread.
  constexpr size_t kMostFloats = size_t{1} << 17U;
  const size_t of_thread = DivideUp(rows, pool != nullptr ? pool->threads() : 1);
  const size_t in_cache = kMostFloats / std::ranges::max(network_.widths());
  return std::clamp<size_t>(std::min(of_thread, in_cache), 1, kMostRows);
}

// Fills `logits`, whose first row is row `first` of those that `copy_row` gives.
template <typename CopyRow>
void Predictor::PredictRun(const CopyRow& copy_row, size_t first, MatrixView<float> logits) const {
  const kernels::FlushSubnormals flush;
  const std::vector<size_t>& widths = network_.widths();
  const size_t most_rows = std::min(logits.rows(), RowsAtOnce(logits.rows(), nullptr));
  // Each layer reads one half and writes the other.
  PaddedMatrix halves(2 * most_rows, std::ranges::max(widths));
  for (size_t done = 0; done < logits.rows(); done += most_rows) {
    const size_t rows = std::min(most_rows, logits.rows() - done);
    const auto values = [&](size_t layer) {
      const size_t top = layer % 2 * most_rows;
      return Tile{top, top + rows, 0, widths[layer]}.Of(halves.view());
    };
    for (size_t row = 0; row < rows; ++row) copy_row(first + done + row, values(0).Row(row));
    for (size_t i = 0; i < frozen_.size(); ++i) {
      if (frozen_[i]) {
        frozen_[i](values(i), values(i + 1));
      } else {
        network_.layer(i).Forward({values(i), values(i + 1)}, {0, rows, 0, widths[i + 1]});
      }
    }
    for (size_t row = 0; row < rows; ++row) {
      std::ranges::copy(values(frozen_.size()).Row(row), logits.Row(done + row).begin());
    }
  }
}

template <typename CopyRow>
Tensor Predictor::PredictRows(size_t rows, size_t features, const CopyRow& copy_row,
                              ThreadPool* pool) const {
  if (features != network_.inputs()) {
    throw Error(fmt::format("The network takes {} features a row, but the rows have {}.",
                            network_.inputs(), features));
  }
  Tensor logits({rows, network_.outputs()});
  const size_t groups = DivideUp(rows, RowsAtOnce(rows, pool));
  // More runs than threads, so that a thread that falls behind can be helped.
  const size_t runs = std::min(groups, pool != nullptr ? 8 * pool->threads() : 1);
  const auto predict = [&](size_t run) {
    const size_t begin = rows * run / runs;
    PredictRun(copy_row, begin, logits.view().Rows(begin, rows * (run + 1) / runs));
  };
  if (pool != nullptr) {
    pool->ParallelFor(runs, predict);
  } else if (runs > 0) {
    predict(0);
  }
  return logits;
}

Tensor Predictor::Logits(MatrixView<const float> rows, ThreadPool* pool) const {
  const auto copy_row = [rows](size_t row, std::span<float> out) {
    std::ranges::copy(rows.Row(row), out.begin());
  };
  return PredictRows(rows.rows(), rows.columns(), copy_row, pool);
}

Tensor Predictor::Logits(const data::Dataset& rows, ThreadPool* pool) const {
  const auto copy_row = [&rows](size_t row, std::span<float> out) { rows.CopyRow(row, out); };
  return PredictRows(rows.rows(), rows.features(), copy_row, pool);
}

}  // namespace neural::nn
