#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

#include "support/every_target.h"
#include "support/random_pictures.h"
#include "train/step.h"

namespace neural::train {
namespace {

template <typename... Layers>
nn::Network NetworkOfLayers(data::ImageShape shape, Layers... layers) {
  std::vector<std::unique_ptr<nn::Layer>> list;
  (list.push_back(std::move(layers)), ...);
  list.push_back(std::make_unique<nn::Linear>(3));
  return {std::move(list), shape};
}

// A step of plain SGD at rate 1 changes each parameter by its gradient. For each matrix, that is
// held against a central difference of the loss along a random direction, so every value takes
// part. The kinks of ReLU and max pooling spoil a few differences, so the best of some step sizes
// counts.
void ExpectSlopesLikeDifferences(nn::Network network, data::ImageShape shape) {
  const data::Dataset rows = testing::RandomPictures(5, shape);
  std::vector<size_t> batch(rows.rows());
  std::iota(batch.begin(), batch.end(), 0);
  ThreadPool pool(1);
  Step step(network, rows, {.optimizer = Optimizer::kSgd}, pool);
  const auto parameters = network.Parameters();
  std::vector<Tensor> before;
  std::vector<Tensor> after;
  before.reserve(parameters.size());
  for (const auto& parameter : parameters) before.push_back(parameter.values.ToTensor());
  step.Propagate(batch, 1);
  step.Update(1, 1);
  for (size_t i = 0; i < parameters.size(); ++i) {
    after.push_back(parameters[i].values.ToTensor());
    parameters[i].values.Assign(before[i]);
  }

  Random random(7);
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name.find("running") != std::string::npos) continue;
    std::vector<double> direction(before[i].size());
    double slope = 0;
    double squares = 0;
    for (size_t j = 0; j < direction.size(); ++j) {
      direction[j] = (2 * random.Uniform() - 1) / std::sqrt(direction.size());
      const double gradient = before[i].values()[j] - after[i].values()[j];
      slope += gradient * direction[j];
      squares += gradient * gradient;
    }
    const auto loss_at = [&](double distance) {
      Tensor moved = before[i];
      for (size_t j = 0; j < moved.size(); ++j) moved.values()[j] += distance * direction[j];
      parameters[i].values.Assign(moved);
      return step.Propagate(batch, 1).loss;
    };
    double error = 1;
    for (const double size : {2e-2, 4e-3, 8e-4}) {
      error = std::min(error, std::abs((loss_at(size) - loss_at(-size)) / (2 * size) - slope));
    }
    parameters[i].values.Assign(before[i]);
    const double typical = std::sqrt(squares / direction.size());
    EXPECT_GT(typical, 1e-3) << parameters[i].name;
    EXPECT_LT(error, 0.03 * typical + 1e-4) << parameters[i].name;
  }
}

nn::NetworkSpec SpecOfBlocks(data::ImageShape shape, const char* blocks) {
  return {.inputs = shape.values(),
          .hidden = {},
          .outputs = 3,
          .dropout = 0.2F,
          .blocks = nn::ParseBlocks(blocks),
          .image = shape};
}

TEST(ImageLayers, GradientsMatchDifferencesOnEveryTarget) {
  testing::OnEveryTarget([] {
    const data::ImageShape shape = {9, 11, 3};
    ExpectSlopesLikeDifferences(nn::Network(SpecOfBlocks(shape, "5p,18,r,7a,g")), shape);
  });
}

TEST(ImageLayers, GradientsMatchDifferencesForEachLayerAlone) {
  const data::ImageShape shape = {7, 6, 2};
  const auto check = [&](auto... layers) {
    ExpectSlopesLikeDifferences(NetworkOfLayers(shape, std::move(layers)...), shape);
  };
  check(nn::Convolution(4), nn::Convolution(5, /*pools=*/true));
  check(nn::Convolution(4), nn::MaxPooling(3));
  check(nn::Convolution(4), nn::AveragePooling(3));
  check(nn::Convolution(4), nn::MaxPooling(0));
  check(nn::Convolution(4), nn::BatchNormalization());
  check(nn::BatchNormalization(/*rectifies=*/true));
  check(nn::ResidualBlock());
  check(nn::MaxPooling(), std::make_unique<nn::Dropout>(0.1F), nn::Convolution(4));
}

TEST(ImageLayers, GradientsMatchDifferencesThroughWideLayersAndOtherActivations) {
  const data::ImageShape shape = {6, 6, 1};
  nn::NetworkSpec spec = SpecOfBlocks(shape, "70,8");
  spec.hidden = {260};
  spec.activation = nn::Activation::kSilu;
  ExpectSlopesLikeDifferences(nn::Network(spec), shape);
}

std::vector<Tensor> TrainedParameters(size_t threads, bool resumes) {
  const data::ImageShape shape = {12, 10, 3};
  nn::NetworkSpec spec = SpecOfBlocks(shape, "16,20p,r,32");
  spec.hidden = {140};
  const data::Dataset rows = testing::RandomPictures(45, shape);
  const TrainerOptions options = {
      .epochs = 2, .batch_size = 22, .augmentation = {{.shift_pixels = 1, .flip = true}}};
  ThreadPool pool(threads);
  nn::Network first(spec);
  nn::Network second(spec, /*seed=*/5);
  Trainer trainer(first, rows, options, pool);
  Trainer resumed(second, rows, options, pool);
  trainer.TrainEpoch();
  const auto copy = [](const auto& from, const auto& to) {
    for (size_t i = 0; i < from.size(); ++i) to[i].values.Assign(from[i].values.ToTensor());
  };
  copy(first.Parameters(), second.Parameters());
  copy(trainer.OptimizerState(), resumed.OptimizerState());
  resumed.ResumeAfter(1);
  (resumes ? resumed : trainer).TrainEpoch();
  std::vector<Tensor> values;
  for (const auto& named : (resumes ? second : first).Parameters()) {
    values.push_back(named.values.ToTensor());
  }
  return values;
}

TEST(ImageLayers, GiveTheSameBitsOnAnyThreadsAndWhenResumed) {
  const std::vector<Tensor> expected = TrainedParameters(1, false);
  for (const size_t threads : {2, 3, 8, 40}) {
    EXPECT_TRUE(TrainedParameters(threads, false) == expected) << threads;
  }
  EXPECT_TRUE(TrainedParameters(2, true) == expected);
}

TEST(ImageLayers, AnswerARowAlikeInAnyBatch) {
  const data::ImageShape shape = {14, 13, 3};
  const nn::Network network(SpecOfBlocks(shape, "16p,70,r,24a"));
  const data::Dataset rows = testing::RandomPictures(37, shape);
  ThreadPool pool(3);
  const Tensor together = network.Logits(rows, pool);
  for (size_t row = 0; row < rows.rows(); ++row) {
    Tensor one({1, shape.values()});
    rows.CopyRow(row, one.values());
    EXPECT_TRUE(std::ranges::equal(network.Logits(one).values(), together.view().Row(row))) << row;
  }
}

TEST(ImageLayers, RunningFiguresAreThoseOfTheBatch) {
  // One channel, with the values 10, 12, 14 and 20: mean 14 and variance 14.
  const data::Dataset rows = data::Dataset({10, 12, 14, 20}, {1, 2}, {0, 1}, 3).WithScaling({1, 0});
  nn::Network network = NetworkOfLayers({1, 2}, nn::BatchNormalization());
  ThreadPool pool(1);
  Trainer(network, rows, {.learning_rate = 1e-9, .epochs = 1}, pool).TrainEpoch();
  EXPECT_EQ(network.Parameters()[2].name, "layer1.running_mean");
  EXPECT_FLOAT_EQ(network.Parameters()[2].values(0, 0), 14);
  EXPECT_FLOAT_EQ(network.Parameters()[3].values(0, 0), 14);

  const Tensor input({1, 2}, {14, 21});
  nn::PaddedMatrix output(1, 2);
  network.layer(0).Forward({input, output.view()}, {0, 1, 0, 2});
  EXPECT_NEAR(output.view()(0, 0), 0, 1e-5);
  EXPECT_NEAR(output.view()(0, 1), 7 / std::sqrt(14.0), 1e-5);
}

}  // namespace
}  // namespace neural::train
