#include "train/step.h"

#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

#include "support/every_target.h"
#include "support/labelled_rows.h"
#include "train/schedule.h"

namespace neural::train {
namespace {

// A step of plain SGD at rate 1 changes each weight by its gradient. Some of those are held against
// central differences of the loss.
void ExpectGradientsLikeDifferences(nn::Network network, size_t side) {
  const data::Dataset rows = testing::LineImages(7, side).WithScaling({0.01F, 0});
  std::vector<size_t> batch(rows.rows());
  std::iota(batch.begin(), batch.end(), 0);
  ThreadPool pool(1);
  Step step(network, rows, {.optimizer = Optimizer::kSgd, .class_weights = {0.5F, 1, 2}}, pool);

  struct Probe {
    float* weight;
    float before;
    double slope;
  };
  std::vector<Probe> probes;
  Random random(side);
  for (const auto& parameter : network.Parameters()) {
    for (int probe = 0; probe < 8; ++probe) {
      const size_t row = random.Below(parameter.values.rows());
      float& weight = parameter.values(row, random.Below(parameter.values.columns()));
      const float before = weight;
      const auto loss_at = [&](float value) {
        weight = value;
        return step.Propagate(batch, 1).loss;
      };
      const double rise = loss_at(before + 1e-3F) - loss_at(before - 1e-3F);
      probes.push_back({&weight, weight = before, rise / 2e-3});
    }
  }
  step.Propagate(batch, 1);
  step.Update(1, 1);
  double steepest = 0;
  for (const Probe& probe : probes) {
    EXPECT_NEAR(probe.before - *probe.weight, probe.slope, 3e-4);
    steepest = std::max(steepest, std::abs(probe.slope));
  }
  EXPECT_GT(steepest, 0.03);
}

TEST(Step, GradientsMatchDifferencesWithEveryActivationOnEveryTarget) {
  testing::OnEveryTarget([] {
    for (const char* name : {"relu", "leaky-relu", "sigmoid", "tanh", "gelu", "silu"}) {
      SCOPED_TRACE(name);
      ExpectGradientsLikeDifferences(
          nn::Network({9, {6, 5}, 3, nn::ParseActivation(name), /*dropout=*/0}), 3);
    }
  });
}

TEST(Step, GradientsMatchDifferencesThroughWideLayersAndDropout) {
  ExpectGradientsLikeDifferences(nn::Network({100, {170, 90, 8}, 3, nn::Activation::kTanh, 0.3F}),
                                 10);
  ExpectGradientsLikeDifferences(nn::Network({9, {}, 3}), 3);
}

// A user's own layer: a learned gain for each column, in plain loops.
class Gain final : public nn::ElementwiseLayer {
 public:
  size_t Connect(size_t inputs, Random& random) override {
    gain_ = {"gain", nn::PanelMatrix(1, inputs)};
    for (size_t i = 0; i < inputs; ++i) gain_.values.view()(0, i) = 0.5 + random.Uniform();
    return inputs;
  }
  void Forward(const nn::Signals& signals, nn::Tile tile) const override {
    Scale(signals.input, tile, signals.output);
  }
  void Backward(const nn::Signals& signals, nn::Tile tile) const override {
    Scale(signals.output_gradient, tile, signals.input_gradient);
  }
  std::span<nn::Parameter> Parameters() override { return {&gain_, 1}; }
  void ParameterGradient(const nn::Signals& signals, size_t /*index*/, nn::Tile tile,
                         MatrixView<float> gradient) const override {
    for (size_t i = tile.column_begin; i < tile.column_end; ++i) {
      float& sum = gradient(0, i - tile.column_begin) = 0;
      for (size_t row = 0; row < signals.input.rows(); ++row) {
        sum += signals.input(row, i) * signals.output_gradient(row, i);
      }
    }
  }

 private:
  void Scale(MatrixView<const float> in, nn::Tile tile, MatrixView<float> out) const {
    for (size_t i = tile.column_begin; i < tile.column_end; ++i) {
      const float gain = gain_.values.view()(0, i);
      for (size_t row = tile.row_begin; row < tile.row_end; ++row) out(row, i) = in(row, i) * gain;
    }
  }

  nn::Parameter gain_;
};

nn::Network NetworkWithGains() {
  std::vector<std::unique_ptr<nn::Layer>> layers;
  layers.push_back(std::make_unique<nn::Dropout>(0.1F));
  layers.push_back(std::make_unique<Gain>());
  layers.push_back(std::make_unique<nn::Linear>(200));
  layers.push_back(std::make_unique<Gain>());
  layers.push_back(std::make_unique<nn::ActivationLayer>(nn::Activation::kSilu));
  layers.push_back(std::make_unique<nn::Linear>(3));
  layers.push_back(std::make_unique<Gain>());
  return {std::move(layers), 144};
}

TEST(Step, TrainsAUsersOwnLayerAlikeOnAnyThreads) {
  ExpectGradientsLikeDifferences(NetworkWithGains(), 12);
  const auto loss_on = [](size_t threads) {
    ThreadPool pool(threads);
    nn::Network network = NetworkWithGains();
    return Trainer(network, testing::LineImages(60, 12), {.batch_size = 20}, pool)
        .TrainEpoch()
        .loss;
  };
  EXPECT_EQ(loss_on(4), loss_on(1));
}

// A weight of 1 after gradients of 2 and then -1, at a rate of 0.1.
float AfterTwoSteps(Optimizer optimizer, double weight_decay, bool decays = true) {
  nn::Parameter parameter = {"weight", nn::PanelMatrix(1, 1), decays};
  parameter.values.view()(0, 0) = 1;
  Updater updater(optimizer, weight_decay, parameter);
  nn::PaddedMatrix gradient(1, 1);
  for (const int step : {1, 2}) {
    gradient.view()(0, 0) = step == 1 ? 2 : -1;
    updater.BeginStep(step, 0.1);
    updater.Update({0, 1, 0, 1}, gradient.view());
  }
  return parameter.values.view()(0, 0);
}

TEST(Updater, GivesValuesWorkedByHand) {
  EXPECT_NEAR(AfterTwoSteps(Optimizer::kSgd, 0), 1 - 0.2 + 0.1, 1e-6);
  EXPECT_NEAR(AfterTwoSteps(Optimizer::kSgd, 1), (0.9 - 0.2) * 0.9 + 0.1, 1e-6);
  EXPECT_NEAR(AfterTwoSteps(Optimizer::kSgd, 1, /*decays=*/false), 0.9, 1e-6);
  EXPECT_NEAR(AfterTwoSteps(Optimizer::kMomentum, 0), 1 - 0.2 - 0.1 * (1.8 - 1), 1e-6);
  // Adam's first step is the rate. Then the mean is 0.08 and the mean square 0.004996.
  const double second = 0.1 * (0.08 / 0.19) / std::sqrt(0.004996 / 0.001999);
  EXPECT_NEAR(AfterTwoSteps(Optimizer::kAdamW, 0), 1 - 0.1 - second, 1e-6);
  EXPECT_NEAR(AfterTwoSteps(Optimizer::kAdamW, 1), (0.9 - 0.1) * 0.9 - second, 1e-6);
}

TEST(Schedule, FallsAsDescribed) {
  EXPECT_EQ(RateFactor(Schedule::kConstant, 0.9), 1);
  EXPECT_EQ(RateFactor(Schedule::kStep, 0.49), 1);
  EXPECT_EQ(RateFactor(Schedule::kStep, 0.5), 0.1);
  EXPECT_EQ(RateFactor(Schedule::kStep, 0.75), 0.01);
  EXPECT_EQ(RateFactor(Schedule::kCosine, 0), 1);
  EXPECT_DOUBLE_EQ(RateFactor(Schedule::kCosine, 1.0 / 3), 0.75);
}

}  // namespace
}  // namespace neural::train
