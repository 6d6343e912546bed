#include "train/step.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/prefetch.h"
#include "kernels/flush_subnormals.h"

namespace neural::train {
namespace {

// Shuffled rows come from all over the memory, so each is asked for this many rows ahead.
constexpr size_t kPrefetchedRows = 3;

}  // namespace

Step::Step(nn::Network& network, const data::Dataset& rows, const TrainerOptions& options,
           ThreadPool& pool)
    : network_(network),
      rows_(rows),
      pool_(pool),
      most_rows_(std::min(options.batch_size, rows.rows())),
      plan_(network, most_rows_, /*cheap_rows=*/!options.augmentation, pool.threads()),
      loss_(options.class_weights),
      row_weights_(options.row_weights),
      seeds_(plan_.load.panels() * network.layer_count() * most_rows_),
      probabilities_({most_rows_, network.outputs()}),
      labels_(most_rows_),
      losses_(most_rows_),
      correct_(most_rows_) {
  values_.emplace_back(most_rows_, network.inputs(), plan_.load, plan_.load.panels());
  for (size_t layer = 0; layer < network.layer_count(); ++layer) {
    const size_t width = network.widths()[layer + 1];
    const Tiling tiling = Tiling::ByPanels(width, plan_.threads);
    values_.emplace_back(most_rows_, width, tiling, plan_.output_copies[layer]);
    gradients_.emplace_back(most_rows_, width, tiling, plan_.gradient_copies[layer]);
    for (nn::Parameter& parameter : network.layer(layer).Parameters()) {
      // Running means are not optimized. They get SGD, which keeps no state, to hold their place.
      updaters_.emplace_back(parameter.optimized ? options.optimizer : Optimizer::kSgd,
                             options.weight_decay, parameter, options.adam_epsilon);
    }
  }
  for (size_t part = 0; options.augmentation && part < plan_.load.parts(); ++part) {
    augmenters_.emplace_back(rows, *options.augmentation);
  }
  StartImagePasses();
}

void Step::StartImagePasses() {
  passes_.resize(network_.layer_count());
  size_t scratch_floats = 0;
  for (size_t i = 0; i < plan_.image_end; ++i) {
    if (nn::ImageLayer* layer = nn::ImageLayer::Of(network_.layer(i))) {
      passes_[i] = layer->StartTraining(most_rows_);
      scratch_floats = std::max(scratch_floats, passes_[i]->scratch_floats());
    }
  }
  workers_.emplace(pool_, scratch_floats);
}

template <typename Task>
void Step::RunTasks(size_t count, const Task& task) {
  const auto flushed = [&task](size_t index) {
    const kernels::FlushSubnormals flush;
    task(index);
  };
  if (plan_.threads > 1) return pool_.ParallelFor(count, flushed);
  for (size_t index = 0; index < count; ++index) flushed(index);
}

template <typename Task>
void Step::RunTiles(const Tiling& tiling, const Task& task) {
  RunTasks(tiling.parts(), [&](size_t part) {
    const nn::Tile tile = tiling.Part(part, batch_.size());
    if (tile.row_begin < tile.row_end) task(part, tile);
  });
}

BatchResult Step::Propagate(std::span<const size_t> batch, uint64_t seed) {
  batch_ = batch;
  if (!plan_.loads_in_forward) {
    RunTiles(plan_.load, [&](size_t part, nn::Tile tile) { Load(part, tile, seed); });
  }
  for (size_t i = 0; i < plan_.image_end; ++i) RunImageLayer(i, /*backward=*/false);
  for (const Stage& stage : plan_.forward) {
    RunTiles(stage.tiling, [&](size_t part, nn::Tile tile) {
      if (plan_.loads_in_forward && stage.begin == 0) Load(part, tile, seed);
      for (size_t i = stage.begin; i < stage.end; ++i) {
        network_.layer(i).Forward(SignalsOf(i, part), tile);
      }
    });
  }
  RunTiles(plan_.by_rows, [&](size_t part, nn::Tile tile) { RunNarrowLayers(part, tile); });
  for (const Stage& stage : plan_.backward) {
    RunTiles(stage.tiling, [&](size_t part, nn::Tile tile) {
      for (size_t i = stage.end; i-- > stage.begin;) {
        network_.layer(i).Backward(SignalsOf(i, part), tile);
      }
    });
  }
  for (size_t i = plan_.image_end; i-- > plan_.first_learner;) RunImageLayer(i, /*backward=*/true);
  const size_t rows = batch.size();
  return {probabilities_.view().Rows(0, rows), std::span(labels_).first(rows),
          std::accumulate(losses_.begin(), losses_.begin() + rows, 0.0) / rows};
}

size_t Step::CountCorrect() const {
  return std::count(correct_.begin(), correct_.begin() + batch_.size(), 1);
}

void Step::Update(uint64_t step, double learning_rate) {
  for (Updater& updater : updaters_) updater.BeginStep(step, learning_rate);
  RunTasks(plan_.updates.size(), [&](size_t part) {
    for (const UpdateTile& update : plan_.updates[part]) RunUpdate(part, update);
  });
  for (const auto& pass : passes_) {
    if (pass) pass->EndStep(step);
  }
}

nn::Signals Step::SignalsOf(size_t layer, size_t part) {
  const auto batch_of = [&](BatchMatrix& all) { return all.For(part).Rows(0, batch_.size()); };
  return {batch_of(values_[layer]), batch_of(values_[layer + 1]), batch_of(gradients_[layer]),
          layer == 0 ? MatrixView<float>() : batch_of(gradients_[layer - 1]),
          SeedsOf(part).subspan(layer * most_rows_, batch_.size())};
}

std::span<uint64_t> Step::SeedsOf(size_t part) {
  const size_t count = network_.layer_count() * most_rows_;
  return std::span(seeds_).subspan(plan_.load.PanelOf(part) % plan_.load.panels() * count, count);
}

void Step::Load(size_t part, nn::Tile tile, uint64_t seed) {
  // Finding a row misses the cache too. In a loop of their own, those misses overlap.
  for (size_t row = tile.row_begin; row < tile.row_end; ++row) {
    __builtin_prefetch(rows_.Pixels(batch_[row]).data());
    rows_.Prefetch(batch_[row]);
  }
  const MatrixView<float> values = values_.front().For(part);
  const std::span<uint64_t> seeds = SeedsOf(part);
  for (size_t row = tile.row_begin; row < tile.row_end; ++row) {
    if (row + kPrefetchedRows < tile.row_end) {
      PrefetchValues(rows_.Pixels(batch_[row + kPrefetchedRows]));
    }
    Random random(seed, batch_[row]);
    const std::span<float> features = values.Row(row);
    if (augmenters_.empty()) {
      rows_.CopyRow(batch_[row], features);
    } else {
      augmenters_[part].CopyRow(batch_[row], random, features);
    }
    for (size_t i = row; i < seeds.size(); i += most_rows_) seeds[i] = random.Next();
  }
}

void Step::RunUpdate(size_t part, const UpdateTile& update) {
  const auto& [layer, index, parameter, is_product, whole] = update;
  const nn::Signals signals = SignalsOf(layer, part);
  Updater& updater = updaters_[parameter];
  if (is_product && updater.TryUpdateByProduct(whole, signals.input, signals.output_gradient))
    return;
  alignas(64) std::array<float, UpdateTile::kRowsAtOnce * UpdateTile::kMostColumns> buffer;
  for (nn::Tile tile = whole; tile.row_begin < whole.row_end; tile.row_begin = tile.row_end) {
    tile.row_end = std::min(tile.row_begin + UpdateTile::kRowsAtOnce, whole.row_end);
    const MatrixView<float> gradient(buffer.data(), tile.row_end - tile.row_begin,
                                     tile.column_end - tile.column_begin, UpdateTile::kMostColumns);
    if (passes_[layer]) {
      passes_[layer]->Gradient(index, tile, gradient);
    } else {
      network_.layer(layer).ParameterGradient(signals, index, tile, gradient);
    }
    updater.Update(tile, gradient);
  }
}

void Step::RunImageLayer(size_t layer, bool backward) {
  const nn::Signals signals = SignalsOf(layer, 0);
  if (nn::ImagePass* pass = passes_[layer].get()) {
    return backward ? pass->Backward(signals, *workers_) : pass->Forward(signals, *workers_);
  }
  if (backward && layer == plan_.first_learner) return;
  const nn::Layer& elementwise = network_.layer(layer);
  RunTiles(plan_.by_rows, [&](size_t /*part*/, nn::Tile tile) {
    tile.column_end = network_.widths()[layer];
    backward ? elementwise.Backward(signals, tile) : elementwise.Forward(signals, tile);
  });
}

void Step::RunNarrowLayers(size_t part, nn::Tile tile) {
  const size_t layers = network_.layer_count();
  const MatrixView<float> slopes = gradients_.back().For(part);
  for (size_t row = tile.row_begin; row < tile.row_end; ++row) {
    labels_[row] = rows_.labels()[batch_[row]];
    // Other cores have read these lines. Taking them back all at once is faster than one by one.
    slopes(row, 0) = 0;
  }
  for (size_t i = plan_.narrow_begin; i < layers; ++i) {
    tile.column_end = network_.widths()[i + 1];
    network_.layer(i).Forward(SignalsOf(i, part), tile);
  }
  for (size_t row = tile.row_begin; row < tile.row_end; ++row) {
    const std::span<const float> logits = values_.back().For(part).Row(row);
    const float weight = row_weights_.empty() ? 1 : row_weights_[batch_[row]];
    losses_[row] = weight * loss_.Evaluate(logits, labels_[row], weight / batch_.size(),
                                           probabilities_.view().Row(row), slopes.Row(row));
    correct_[row] = std::ranges::max_element(logits) - logits.begin() == labels_[row] ? 1 : 0;
  }
  for (size_t i = layers; i-- > plan_.narrow_backward_begin;) {
    tile.column_end = network_.widths()[i];
    network_.layer(i).Backward(SignalsOf(i, part), tile);
  }
}

}  // namespace neural::train
