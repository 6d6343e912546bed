#include "neural/nn/network.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "neural/nn/loss.h"
#include "nn/cross_entropy.h"
#include "support/error_message.h"
#include "support/every_target.h"
#include "support/random_matrix.h"

namespace neural::nn {
namespace {

using testing::FailsSaying;

TEST(Network, GivesLogitsWorkedByHand) {
  Network network({.inputs = 2, .hidden = {2}, .outputs = 1, .dropout = 0.5F});
  const auto parameters = network.Parameters();
  std::string names;
  for (const auto& parameter : parameters) names += parameter.name + " ";
  ASSERT_EQ(names, "layer1.weight layer1.bias layer2.weight layer2.bias ");
  parameters[0].values.Assign(Tensor({2, 2}, {1, -2, 3, 4}));
  parameters[1].values.Assign(Tensor({1, 2}, {0.5F, -1}));
  parameters[2].values.Assign(Tensor({2, 1}, {2, 10}));
  parameters[3].values(0, 0) = 1;
  // The hidden layer gives (1.5, 0) and (4.5, 1).
  EXPECT_EQ(network.Logits(Tensor({2, 2}, {1, 0, 1, 1})), Tensor({2, 1}, {4, 20}));
}

TEST(Network, GivesARowTheSameBitsInAnyBatchOnAnyThreads) {
  const Network network(
      {.inputs = 70, .hidden = {100, 20}, .outputs = 3, .activation = Activation::kGelu});
  Random random(1);
  testing::RandomMatrix rows(200, 70, random, 0.8);
  ThreadPool pool(3);
  testing::OnEveryTarget([&] {
    const Tensor all = network.Logits(rows.view());
    EXPECT_EQ(network.Logits(rows.view(), pool), all);
    for (const size_t row : {0, 95, 199}) {
      const Tensor alone = network.Logits(rows.view().Rows(row, row + 1));
      EXPECT_TRUE(std::ranges::equal(alone.values(), all.view().Row(row)));
    }
  });
  EXPECT_EQ(network.Logits(rows.view().Rows(0, 0), pool).rows(), 0U);
}

TEST(Network, StartsFromWeightsThatTheSeedDecides) {
  const auto weights = [](uint64_t seed) {
    return Network({.inputs = 50, .hidden = {}, .outputs = 100}, seed)
        .Parameters()[0]
        .values.ToTensor();
  };
  EXPECT_EQ(weights(1), weights(1));
  EXPECT_NE(weights(1), weights(2));
  const Tensor first = weights(1);
  EXPECT_NEAR(std::ranges::max(first.values()), 0.2, 0.001);
  EXPECT_NEAR(std::ranges::min(first.values()), -0.2, 0.001);
}

TEST(Network, RefusesImpossibleShapes) {
  const auto build = [](const NetworkSpec& spec) { return [spec] { return Network(spec); }; };
  EXPECT_TRUE(FailsSaying("one input", build({.outputs = 2})));
  EXPECT_TRUE(FailsSaying("width of 0", build({.inputs = 2, .hidden = {0}, .outputs = 2})));
  EXPECT_TRUE(FailsSaying("limit", build({.inputs = 2, .hidden = {SIZE_MAX}, .outputs = 2})));
  EXPECT_TRUE(FailsSaying("--dropout", build({.inputs = 2, .outputs = 2, .dropout = 1})));
  EXPECT_TRUE(FailsSaying("takes 2 features a row, but the rows have 3",
                          [] { Network({.inputs = 2, .outputs = 2}).Logits(Tensor({1, 3})); }));
}

TEST(Activation, IsFoundByItsName) {
  EXPECT_EQ(ParseActivation("leaky-relu"), Activation::kLeakyRelu);
  EXPECT_EQ(Name(Activation::kSilu), "silu");
  EXPECT_TRUE(FailsSaying("relu, leaky-relu", [] { ParseActivation("swish"); }));
}

TEST(PanelMatrix, ReadsBackAsTheMatrixThatWasAssigned) {
  for (const size_t columns : {1, 80, 81, 300}) {
    Tensor plain({3, columns});
    std::iota(plain.values().begin(), plain.values().end(), 0.0F);
    PanelMatrix matrix(3, columns);
    matrix.view().Assign(plain);
    EXPECT_EQ(matrix.view().ToTensor(), plain);
    const PanelView<const float> corner = Tile{1, 3, columns / 2, columns}.Of(matrix.view());
    EXPECT_EQ(corner(1, corner.columns() - 1), plain(2, columns - 1));
    EXPECT_EQ(corner.ToTensor()(0, 0), plain(1, columns / 2));
  }
}

TEST(SoftmaxCrossEntropy, GivesValuesWorkedByHand) {
  const std::vector<float> logits = {0, std::log(3.0F)};
  std::vector<float> probabilities(2);
  std::vector<float> gradient(2);
  const SoftmaxCrossEntropy loss({2, 1});
  EXPECT_FLOAT_EQ(loss.Evaluate(logits, 0, 0.1F, probabilities, gradient), 2 * std::log(4.0F));
  EXPECT_FLOAT_EQ(probabilities[1], 0.75F);
  EXPECT_FLOAT_EQ(gradient[0], -0.15F);
  EXPECT_FLOAT_EQ(gradient[1], 0.15F);
  EXPECT_TRUE(FailsSaying("weight -1", [] { return SoftmaxCrossEntropy({1, -1}); }));
}

TEST(SoftmaxCrossEntropy, StaysExactWhereExponentialsWouldOverflow) {
  const Tensor logits({1, 3}, {5000, 5000, -5000});
  EXPECT_EQ(Softmax(logits), Tensor({1, 3}, {0.5F, 0.5F, 0}));
  std::vector<float> probabilities(3);
  std::vector<float> gradient(3);
  EXPECT_FLOAT_EQ(SoftmaxCrossEntropy().Evaluate(logits.values(), 2, 1, probabilities, gradient),
                  10000 + std::log(2.0F));
}

}  // namespace
}  // namespace neural::nn
