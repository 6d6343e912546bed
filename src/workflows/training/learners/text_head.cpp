#include "workflows/training/learners/text_head.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/hash.h"
#include "model/scorers/network_scorer.h"

namespace neural::workflows {
namespace {

constexpr size_t kHeadUnits = 512;
constexpr float kHeadDropout = 0.2F;
constexpr uint8_t kHiddenOf256Inputs = 51;
constexpr size_t kFewestHeadPasses = 24;
constexpr size_t kFewestHeadSteps = 300;

size_t DividedRoundingUp(size_t count, size_t part) { return (count + part - 1) / part; }

void HideInputs(Random random, std::span<float> inputs) {
  constexpr float kMakeUp = 256.0F / (256 - kHiddenOf256Inputs);
  uint64_t bytes = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    bytes = i % 8 == 0 ? random.Next() : bytes >> 8U;
    inputs[i] *= static_cast<uint8_t>(bytes) < kHiddenOf256Inputs ? 0 : kMakeUp;
  }
}

// A perceptron in training, on the setup's training rows and perhaps its validation rows too.
class HeadRun {
 public:
  HeadRun(const TrainingSetup& setup, bool learns_all, ThreadPool& pool)
      : network({.inputs = setup.training.features(),
                 .hidden = {kHeadUnits},
                 .outputs = setup.table.classes.size(),
                 .dropout = kHeadDropout},
                setup.options.seed),
        options(OptionsOf(setup, RowsOf(setup, learns_all))),
        trainer(network, Examples(setup, RowsOf(setup, learns_all)), options, pool) {}

  nn::Network network;
  train::TrainerOptions options;
  train::Trainer trainer;

 private:
  static std::vector<size_t> RowsOf(const TrainingSetup& setup, bool learns_all) {
    std::vector<size_t> rows = setup.split.training;
    if (learns_all)
      rows.insert(rows.end(), setup.split.validation.begin(), setup.split.validation.end());
    return rows;
  }

  // Each epoch of the text model has a whole number of passes over the rows.
  static train::TrainerOptions OptionsOf(const TrainingSetup& setup, std::span<const size_t> rows) {
    const size_t batch = std::clamp<size_t>(rows.size() / 8, 16, 128);
    const size_t passes =
        std::max(kFewestHeadPasses,
                 DividedRoundingUp(kFewestHeadSteps, DividedRoundingUp(rows.size(), batch)));
    return {.learning_rate = 0.002,
            .weight_decay = 0.5,
            .epochs = *setup.options.epochs * DividedRoundingUp(passes, *setup.options.epochs),
            .batch_size = batch,
            .seed = setup.options.seed,
            .class_weights = setup.class_weights,
            .row_weights = WeightsOfRows(setup.table.rows, rows),
            .warm_up = 0.1};
  }

  data::Dataset Examples(const TrainingSetup& setup, std::span<const size_t> rows) const {
    std::vector<int32_t> labels;
    for (const size_t row : rows) labels.push_back(setup.table.rows.labels[row]);
    const auto write_row = [this, &setup](size_t row, std::span<float> out) {
      const size_t first_validating = setup.training.rows();
      row < first_validating ? setup.training.CopyRow(row, out)
                             : setup.validation.CopyRow(row - first_validating, out);
      HideInputs(Random(HashPair(setup.options.seed, trainer.epochs_done()), row), out);
    };
    return {write_row, setup.training.features(), std::move(labels), setup.table.classes.size()};
  }
};

class TextHead final : public Learner {
 public:
  TextHead(const TrainingSetup& setup, ThreadPool& pool)
      : setup_(setup), pool_(pool), run_(setup, false, pool) {}

  train::EpochResult TrainEpoch(const std::function<void(double)>& advance) override {
    train::EpochResult result;
    for (size_t pass = 0; pass < passes(); ++pass) {
      result = run_.trainer.TrainEpoch([&](const train::BatchResult& batch) {
        advance((static_cast<double>(pass) + batch.share_done) / static_cast<double>(passes()));
      });
    }
    return result;
  }

  Tensor ValidationLogits() override { return run_.network.Logits(setup_.validation, pool_); }
  Tensor Logits(const HeldOutRows& rows) override {
    return run_.network.Logits(rows.encoded, pool_);
  }

  // The validation rows have given it its weight among the members, and can now teach it.
  std::shared_ptr<const nn::Scorer> Finish(const Progress& progress) && override {
    if (setup_.validation.rows() == 0)
      return std::make_shared<nn::NetworkScorer>(std::move(run_.network));
    HeadRun again(setup_, true, pool_);
    while (!again.trainer.finished()) {
      again.trainer.TrainEpoch(
          [&](const train::BatchResult&) { progress.Advance("Learning the validation rows", -1); });
    }
    return std::make_shared<nn::NetworkScorer>(std::move(again.network));
  }

  std::vector<nn::NamedMatrix<float>> State() override {
    std::vector<nn::NamedMatrix<float>> state = run_.network.Parameters();
    for (auto& matrix : run_.trainer.OptimizerState()) state.push_back(std::move(matrix));
    return state;
  }

  void ResumeAfter(size_t epochs_done) override {
    run_.trainer.ResumeAfter(epochs_done * passes());
  }

 private:
  size_t passes() const { return run_.options.epochs / *setup_.options.epochs; }

  const TrainingSetup& setup_;
  ThreadPool& pool_;
  HeadRun run_;
};

}  // namespace

std::unique_ptr<Learner> MakeTextHead(const TrainingSetup& setup, ThreadPool& pool) {
  return std::make_unique<TextHead>(setup, pool);
}

}  // namespace neural::workflows
