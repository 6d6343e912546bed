#include "workflows/training/learners/learner.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "data/picture_arrays.h"
#include "model/scorers/network_scorer.h"
#include "workflows/training/learners/ensemble.h"
#include "workflows/training/learners/text_head.h"
#include "workflows/training/learners/text_learner.h"
#include "workflows/training/plan/pictures.h"

namespace neural::workflows {
namespace {

nn::NetworkSpec NetworkSpecOf(const TrainingSetup& setup) {
  const bool is_cnn = setup.options.model == Model::kCnn;
  return {
      .inputs = setup.training.features(),
      .hidden = *setup.options.hidden,
      .outputs = setup.table.classes.size(),
      .activation = setup.options.activation,
      .dropout = static_cast<float>(*setup.options.dropout),
      .blocks = setup.options.blocks,
      .image = is_cnn ? data::PictureShapeOf(setup.table, setup.options.size) : data::ImageShape()};
}

// The training rows, and then any mirror images of them.
std::vector<size_t> RowsToLearn(const TrainingSetup& setup) {
  std::vector<size_t> rows = setup.split.training;
  if (setup.mirrored.rows() > 0)
    rows.insert(rows.end(), setup.split.training.begin(), setup.split.training.end());
  return rows;
}

data::Dataset ExamplesToLearn(const TrainingSetup& setup) {
  if (setup.mirrored.rows() == 0) return setup.training;
  std::vector<int32_t> labels;
  for (const size_t row : RowsToLearn(setup)) labels.push_back(setup.table.rows.labels[row]);
  const auto write_row = [&setup](size_t row, std::span<float> out) {
    if (row < setup.training.rows()) return setup.training.CopyRow(row, out);
    std::ranges::copy(setup.mirrored.view().Row(row - setup.training.rows()), out.begin());
  };
  return {write_row, setup.training.features(), std::move(labels), setup.table.classes.size()};
}

train::TrainerOptions TrainerOptionsOf(const TrainingSetup& setup) {
  const TrainingOptions& options = setup.options;
  return {.optimizer = options.optimizer,
          .learning_rate = options.learning_rate,
          .weight_decay = *options.weight_decay,
          .schedule = *options.schedule,
          .epochs = *options.epochs,
          .batch_size = *options.batch_size,
          .seed = options.seed,
          .class_weights = setup.class_weights,
          .augmentation = AugmentationOf(options),
          .row_weights = WeightsOfRows(setup.table.rows, RowsToLearn(setup)),
          .warm_up = *options.warm_up};
}

void CopyParameters(const nn::Network& from, nn::Network& to) {
  const auto sources = from.Parameters();
  const auto targets = to.Parameters();
  for (size_t i = 0; i < sources.size(); ++i) {
    targets[i].values.Assign(sources[i].values.ToTensor());
  }
}

nn::Network FirstNetwork(const TrainingSetup& setup) {
  nn::Network network(NetworkSpecOf(setup), setup.options.seed);
  // A few embeddings fix few of a linear model's weights, and the others would stay as noise.
  if (setup.options.encoder && setup.options.hidden->empty()) {
    for (const auto& [name, values] : network.Parameters()) {
      values.Assign(Tensor({values.rows(), values.columns()}));
    }
  }
  return network;
}

class OneNetwork final : public Learner {
 public:
  OneNetwork(const TrainingSetup& setup, ThreadPool& pool)
      : validation_(setup.validation),
        pool_(pool),
        network_(FirstNetwork(setup)),
        trainer_(network_, ExamplesToLearn(setup), TrainerOptionsOf(setup), pool) {
    if (*setup.options.patience > 0) kept_.emplace(*network_.spec());
  }

  train::EpochResult TrainEpoch(const std::function<void(double)>& advance) override {
    return trainer_.TrainEpoch([&](const train::BatchResult& batch) { advance(batch.share_done); });
  }

  Tensor ValidationLogits() override { return network_.Logits(validation_, pool_); }
  Tensor Logits(const HeldOutRows& rows) override { return network_.Logits(rows.encoded, pool_); }

  std::shared_ptr<const nn::Scorer> Finish(const Progress& /*progress*/) && override {
    return std::make_shared<nn::NetworkScorer>(std::move(network_));
  }

  void Keep() override { CopyParameters(network_, *kept_); }
  void ReturnToKept() override { CopyParameters(*kept_, network_); }

  std::vector<nn::NamedMatrix<float>> State() override {
    std::vector<nn::NamedMatrix<float>> state = network_.Parameters();
    for (auto& matrix : trainer_.OptimizerState()) state.push_back(std::move(matrix));
    if (!kept_) return state;
    for (const auto& [name, values] : kept_->Parameters())
      state.push_back({"best." + name, values});
    return state;
  }

  void ResumeAfter(size_t epochs_done) override { trainer_.ResumeAfter(epochs_done); }

 private:
  const data::Dataset& validation_;
  ThreadPool& pool_;
  nn::Network network_;
  std::optional<nn::Network> kept_;  // When stopping early.
  train::Trainer trainer_;
};

}  // namespace

std::unique_ptr<Learner> MakeLearner(const TrainingSetup& setup, ThreadPool& pool) {
  if (setup.options.model == Model::kText) {
    std::vector<std::unique_ptr<Learner>> others;
    if (setup.options.encoder) others.push_back(MakeTextHead(setup, pool));
    return MakeTextLearner(setup, pool, std::move(others));
  }
  if (setup.options.model != Model::kEnsemble) return std::make_unique<OneNetwork>(setup, pool);
  return MakeEnsemble(setup, NetworkSpecOf(setup), TrainerOptionsOf(setup), pool);
}

}  // namespace neural::workflows
