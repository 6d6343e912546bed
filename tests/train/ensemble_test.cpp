#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <vector>

#include "neural/nn/loss.h"
#include "neural/train/trainer.h"
#include "support/error_message.h"
#include "train/ensemble/join.h"

namespace neural::train {
namespace {

TEST(JoinMember, GivesTheMeanOfTheLogits) {
  for (const std::vector<size_t>& hidden : {std::vector<size_t>{5}, {70, 1, 9}}) {
    const nn::NetworkSpec spec{
        .inputs = 2, .hidden = hidden, .outputs = 3, .activation = nn::Activation::kSigmoid};
    const Tensor rows({2, 2}, {1, -2, 0.5, 3});
    nn::Network joined(JoinedSpec(spec, 3));
    std::vector<double> mean(6);
    for (size_t index = 0; index < 3; ++index) {
      nn::Network member(spec, index);
      for (const auto& [name, values] : member.Parameters()) values(0, 0) += 1;  // Biases too.
      JoinMember(member, index, 3, joined);
      const Tensor logits = member.Logits(rows);
      for (size_t i = 0; i < mean.size(); ++i) mean[i] += logits.values()[i] / 3.0;
    }
    const Tensor logits = joined.Logits(rows);
    for (size_t i = 0; i < mean.size(); ++i) EXPECT_NEAR(logits.values()[i], mean[i], 1e-5);
  }
}

TEST(RowWeights, DecideTheOddsAmongRowsThatLookAlike) {
  ThreadPool pool(1);
  nn::Network network({.inputs = 1, .hidden = {}, .outputs = 2});
  const data::Dataset rows(Tensor({2, 1}, {1, 1}), {0, 1}, 2);
  TrainerOptions options{.optimizer = Optimizer::kSgd, .epochs = 300, .row_weights = {0.5, 1.5}};
  for (Trainer trainer(network, rows, options, pool); !trainer.finished();) trainer.TrainEpoch();
  EXPECT_NEAR(nn::Softmax(network.Logits(Tensor({1, 1}, {1})))(0, 1), 0.75, 1e-3);
  options.row_weights = {1};
  EXPECT_TRUE(testing::FailsSaying("Each of the 2 rows",
                                   [&] { const Trainer refused(network, rows, options, pool); }));
}

}  // namespace
}  // namespace neural::train
