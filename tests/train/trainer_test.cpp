#include "neural/train/trainer.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <stdexcept>
#include <vector>

#include "support/error_message.h"
#include "support/labelled_rows.h"

namespace neural::train {
namespace {

using testing::FailsSaying;
using testing::LineImages;

// A network with its trainer.
struct LineRun {
  explicit LineRun(const TrainerOptions& options, size_t threads = 1,
                   std::vector<size_t> hidden = {8})
      : pool(threads),
        network({144, std::move(hidden), 3, nn::Activation::kRelu, /*dropout=*/0.1F}),
        trainer(network, LineImages(70, 12), options, pool) {}

  EpochResult Finish() {
    EpochResult last;
    while (!trainer.finished()) last = trainer.TrainEpoch();
    return last;
  }

  std::vector<nn::NamedMatrix<float>> State() {
    std::vector<nn::NamedMatrix<float>> state = trainer.OptimizerState();
    for (const auto& parameter : network.Parameters()) state.push_back(parameter);
    return state;
  }

  std::map<std::string, Tensor> Snapshot() {
    std::map<std::string, Tensor> copies;
    for (const auto& [name, values] : State()) copies[name] = values.ToTensor();
    return copies;
  }

  ThreadPool pool;
  nn::Network network;
  Trainer trainer;
};

TEST(Trainer, LearnsWithEachOptimizerAtItsDefaultRate) {
  for (const char* name : {"sgd", "momentum", "adamw"}) {
    LineRun run({.optimizer = ParseOptimizer(name), .epochs = 20, .batch_size = 10}, 1, {32});
    const EpochResult last = run.Finish();
    EXPECT_EQ(last.epoch, 20U);
    EXPECT_LT(last.loss, 0.1) << name;
    EXPECT_GT(last.accuracy, 0.97) << name;
  }
}

TEST(Trainer, GivesTheSameBitsOnAnyThreads) {
  const std::vector<std::vector<size_t>> shapes = {{300}, {130, 20, 520, 70}, {40}};
  for (const std::vector<size_t>& hidden : shapes) {
    for (const auto augmentation : {std::optional<data::Augmentation>(), {data::Augmentation()}}) {
      // The last batch has a single row.
      const auto train = [&](size_t threads, uint64_t seed) {
        LineRun run({.epochs = 1, .batch_size = 69, .seed = seed, .augmentation = augmentation},
                    threads, hidden);
        return std::pair(run.Finish().loss, run.Snapshot());
      };
      const auto expected = train(1, 1);
      for (const size_t threads : {2, 3, 8}) EXPECT_TRUE(train(threads, 1) == expected) << threads;
      EXPECT_FALSE(train(1, 2) == expected);
    }
  }
}

// How SGD moves the weights of sparse inputs depends on the size of a thread's tile.
TEST(Trainer, GivesTheSameBitsOnAnyThreadsWithSgd) {
  const auto train = [](size_t threads) {
    LineRun run({.optimizer = Optimizer::kSgd, .epochs = 2, .batch_size = 69}, threads, {300, 130});
    return std::pair(run.Finish().loss, run.Snapshot());
  };
  const auto expected = train(1);
  for (const size_t threads : {2, 3, 8}) EXPECT_TRUE(train(threads) == expected) << threads;
}

TEST(Trainer, ResumesWithTheSameBits) {
  for (const Optimizer optimizer : {Optimizer::kSgd, Optimizer::kMomentum, Optimizer::kAdamW}) {
    const TrainerOptions options = {.optimizer = optimizer,
                                    .epochs = 3,
                                    .batch_size = 16,
                                    .augmentation = data::Augmentation()};
    LineRun unbroken(options);
    unbroken.trainer.TrainEpoch();
    const auto saved = unbroken.Snapshot();
    unbroken.Finish();

    LineRun resumed(options);
    for (const auto& [name, values] : resumed.State()) values.Assign(saved.at(name));
    resumed.trainer.ResumeAfter(1);
    resumed.Finish();
    EXPECT_TRUE(resumed.Snapshot() == unbroken.Snapshot());
  }
}

TEST(Trainer, VisitsEachRowOnceInANewOrderEachEpoch) {
  std::vector<size_t> visits;
  const data::Dataset rows(
      [&visits](size_t row, std::span<float> out) {
        visits.push_back(row);
        out[0] = 1;
      },
      1, std::vector<int32_t>(10), 2);
  ThreadPool pool(1);
  nn::Network network({.inputs = 1, .outputs = 2});
  Trainer trainer(network, rows, {.batch_size = 4}, pool);
  std::vector<double> shares;
  trainer.TrainEpoch([&](const BatchResult& batch) { shares.push_back(batch.share_done); });
  EXPECT_EQ(shares, (std::vector{0.4, 0.8, 1.0}));
  const std::vector<size_t> first = std::exchange(visits, {});
  trainer.TrainEpoch();
  EXPECT_NE(visits, first);
  EXPECT_TRUE(
      std::ranges::is_permutation(visits, std::vector<size_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(Trainer, DistortsImagesAnewInEachEpoch) {
  // With one row and a rate too small to move a weight, only the image can change the loss.
  const auto losses_differ = [](std::optional<data::Augmentation> augmentation) {
    ThreadPool pool(1);
    nn::Network network({.inputs = 144, .outputs = 3});
    Trainer trainer(network, LineImages(1, 12),
                    {.learning_rate = 1e-30, .augmentation = augmentation}, pool);
    const double first = trainer.TrainEpoch().loss;
    return trainer.TrainEpoch().loss != first;
  };
  EXPECT_TRUE(losses_differ(data::Augmentation()));
  EXPECT_FALSE(losses_differ(std::nullopt));
}

TEST(Trainer, ReportsWhatItsBatchesShow) {
  LineRun run({.batch_size = 16});
  double loss = 0;
  double correct = 0;
  const EpochResult epoch = run.trainer.TrainEpoch([&](const BatchResult& batch) {
    for (size_t row = 0; row < batch.labels.size(); ++row) {
      const float of_label = batch.probabilities(row, batch.labels[row]);
      loss -= std::log(of_label);
      correct += of_label == std::ranges::max(batch.probabilities.Row(row)) ? 1 : 0;
    }
  });
  EXPECT_NEAR(epoch.loss, loss / 70, 1e-6);
  EXPECT_EQ(epoch.accuracy, correct / 70);
}

TEST(Trainer, StopsWhenTheCallbackThrows) {
  LineRun run({});
  EXPECT_THROW(run.trainer.TrainEpoch([](const BatchResult&) { throw std::range_error("stop"); }),
               std::range_error);
  EXPECT_EQ(run.trainer.epochs_done(), 0U);
}

TEST(Trainer, SaysWhenItDiverges) {
  for (const Optimizer optimizer : {Optimizer::kSgd, Optimizer::kAdamW}) {
    for (const double rate : {1e4, 1e30, 1e300}) {
      const auto train = [&] {
        LineRun({.optimizer = optimizer, .learning_rate = rate, .batch_size = 10}).Finish();
      };
      EXPECT_TRUE(FailsSaying("diverged", train)) << rate;
      EXPECT_TRUE(FailsSaying("--lr", train));
    }
  }
}

TEST(Trainer, FindsAnInfiniteWeightThatOnlyZerosMeet) {
  ThreadPool pool(1);
  nn::Network network({.inputs = 2, .outputs = 2});
  network.Parameters()[0].values(1, 299) = INFINITY;
  Trainer trainer(network, {Tensor({1, 2}, {1, 0}), {0}, 2}, {}, pool);
  EXPECT_TRUE(FailsSaying("layer1.weight is no longer finite", [&] { trainer.TrainEpoch(); }));
}

TEST(Trainer, RefusesWhatCannotBeTrained) {
  const auto start = [](const TrainerOptions& options) { return [options] { LineRun{options}; }; };
  EXPECT_TRUE(FailsSaying("--lr", start({.learning_rate = 0})));
  EXPECT_TRUE(FailsSaying("--lr", start({.learning_rate = NAN})));
  EXPECT_TRUE(FailsSaying("--weight-decay", start({.weight_decay = -1})));
  EXPECT_TRUE(FailsSaying("--epochs", start({.epochs = 0})));
  EXPECT_TRUE(FailsSaying("--batch-size", start({.batch_size = 0})));
  EXPECT_TRUE(FailsSaying("2 class weights for 3", start({.class_weights = {1, 1}})));

  LineRun run({.epochs = 1});
  EXPECT_TRUE(FailsSaying("no rows", [&] { Trainer(run.network, {}, {}, run.pool); }));
  EXPECT_TRUE(
      FailsSaying("9 features", [&] { Trainer(run.network, LineImages(1, 3), {}, run.pool); }));
  EXPECT_TRUE(FailsSaying("epoch 2 of 1", [&] { run.trainer.ResumeAfter(2); }));
  run.Finish();
  EXPECT_TRUE(FailsSaying("already done", [&] { run.trainer.TrainEpoch(); }));
}

}  // namespace
}  // namespace neural::train
