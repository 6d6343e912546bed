#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "data/augmenter.h"
#include "neural/train/trainer.h"
#include "nn/cross_entropy.h"
#include "nn/image/image_layer.h"
#include "train/plan.h"
#include "train/updater.h"

namespace neural::train {

// A matrix with a row for each sample of a batch. The panels of a tiling take turns among its
// copies, of which Plan says how many there are.
class BatchMatrix {
 public:
  BatchMatrix(size_t rows, size_t columns, Tiling tiling, size_t most_copies)
      : tiling_(tiling),
        copies_(std::min(most_copies, tiling.panels()), nn::PaddedMatrix(rows, columns)) {}

  MatrixView<float> For(size_t part) {
    return copies_[tiling_.PanelOf(part) % copies_.size()].view();
  }

 private:
  Tiling tiling_;
  std::vector<nn::PaddedMatrix> copies_;
};

// The one training step, with every buffer that it needs.
class Step {
 public:
  // The network, the rows and the pool must outlive it, and the options must be valid.
  Step(nn::Network& network, const data::Dataset& rows, const TrainerOptions& options,
       ThreadPool& pool);

  // Runs a batch, given as indices into the rows, forward and backward. A row's draws depend only
  // on `seed` and its index.
  BatchResult Propagate(std::span<const size_t> batch, uint64_t seed);

  // How many rows of that batch the network got right.
  size_t CountCorrect() const;

  // Moves the parameters down the gradient of that batch. Steps are counted from 1.
  void Update(uint64_t step, double learning_rate);

  // In the order of Network::Parameters().
  std::span<Updater> updaters() { return updaters_; }

 private:
  template <typename Task>
  void RunTasks(size_t count, const Task& task);
  template <typename Task>
  void RunTiles(const Tiling& tiling, const Task& task);

  // `part` is the one that runs the layer, and so picks among the copies.
  nn::Signals SignalsOf(size_t layer, size_t part);
  std::span<uint64_t> SeedsOf(size_t part);
  void Load(size_t part, nn::Tile tile, uint64_t seed);
  void RunUpdate(size_t part, const UpdateTile& update);
  void StartImagePasses();
  void RunImageLayer(size_t layer, bool backward);
  void RunNarrowLayers(size_t part, nn::Tile tile);

  nn::Network& network_;
  const data::Dataset& rows_;
  ThreadPool& pool_;
  const size_t most_rows_;
  const Plan plan_;
  const nn::SoftmaxCrossEntropy loss_;
  const std::vector<float> row_weights_;
  std::vector<Updater> updaters_;
  std::vector<data::Augmenter> augmenters_;  // One for each part that loads, or none.
  // For each layer; null unless it is an ImageLayer.
  std::vector<std::unique_ptr<nn::ImagePass>> passes_;
  std::optional<nn::Workers> workers_;  // For those passes.

  std::span<const size_t> batch_;
  std::vector<BatchMatrix> values_;     // What goes into each layer, and last the logits.
  std::vector<BatchMatrix> gradients_;  // Of the loss, by each layer's output.
  std::vector<uint64_t> seeds_;         // [copies of the batch][layers][rows]
  Tensor probabilities_;                // [rows][classes]
  std::vector<int32_t> labels_;
  std::vector<float> losses_;
  std::vector<uint8_t> correct_;
};

}  // namespace neural::train
