#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <vector>

#include "neural/nn/loss.h"
#include "neural/train/trainer.h"
#include "support/error_message.h"
#include "train/ensemble/join.h"
#include "train/ensemble/packed_linear.h"

namespace neural::train {
namespace {

// With more features than one tile of a gradient holds, so that a column is cut in two.
data::Encoder EncoderOfEveryKind() {
  data::InputColumn size{.name = "size", .center = 5, .scale = 0.1F, .marks_missing = true};
  size.squashes = true;
  for (int knot = 0; knot <= 140; ++knot) size.knots.push_back(0.5F * static_cast<float>(knot));
  size.zero_knot = 60;
  data::InputColumn day{.name = "day", .scale = 0.01F};
  day.cycles = {{.step_seconds = 2, .steps = 7}};
  return data::Encoder(
      {{.name = "coat", .is_text = true, .categories = {"a", "b"}, .marks_missing = true},
       size,
       day,
       {.name = "town", .is_text = true, .categories = {"x"}}});
}

data::RawRows RowsOfEveryKind() {
  Random random(1);
  data::RawRows rows;
  for (int32_t row = 0; row < 50; ++row) {
    const auto draw = [&random](float value) { return random.Below(8) == 0 ? NAN : value; };
    rows.owned.insert(rows.owned.end(), {draw(static_cast<float>(row % 3 - 1)),
                                         draw(static_cast<float>(90 * random.Uniform() - 10)),
                                         draw(static_cast<float>(row - 20)), draw(0)});
    rows.labels.push_back(row % 3);
  }
  return rows;
}

template <typename First>
nn::Network NetworkFrom(std::unique_ptr<First> first, size_t inputs) {
  std::vector<std::unique_ptr<nn::Layer>> layers;
  layers.push_back(std::move(first));
  layers.push_back(std::make_unique<nn::Linear>(3));
  return {std::move(layers), inputs};
}

TEST(PackedLinear, TrainsAsALinearDoesOnTheEncodersFeatures) {
  const data::Encoder encoder = EncoderOfEveryKind();
  const data::RawRows rows = RowsOfEveryKind();
  Tensor features({rows.rows(), encoder.features()});
  for (size_t row = 0; row < rows.rows(); ++row) {
    encoder.Encode(rows.values().Row(row), features.view().Row(row));
  }
  ThreadPool pool(1);
  const Packing packing(encoder);
  const data::Dataset packed = PackRows(rows, encoder, 3, pool);
  nn::Network ours = NetworkFrom(std::make_unique<PackedLinear>(packing, 100), packing.width());
  nn::Network plain = NetworkFrom(std::make_unique<nn::Linear>(100), encoder.features());
  const TrainerOptions options{
      .optimizer = Optimizer::kSgd, .learning_rate = 0.05, .batch_size = 16};
  Trainer(ours, packed, options, pool).TrainEpoch();
  Trainer(plain, {features, rows.labels, 3}, options, pool).TrainEpoch();
  const Tensor found = ours.Logits(packed, pool);
  const Tensor expected = plain.Logits(features);
  for (size_t i = 0; i < found.size(); ++i)
    EXPECT_NEAR(found.values()[i], expected.values()[i], 1e-4);
}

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
