#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <vector>

#include "model/columns/datasets.h"
#include "model/columns/feature_layout.h"
#include "neural/train/trainer.h"
#include "support/model_columns.h"
#include "train/ensemble/packed_linear.h"

namespace neural::train {
namespace {

// With more features than one tile of a gradient holds, so that a column is cut in two.
data::Encoder EncoderOfEveryKind() {
  data::NumberFeatures size{.center = 5, .scale = 0.1F, .marks_missing = true};
  size.squashes = true;
  for (int knot = 0; knot <= 140; ++knot) size.knots.push_back(0.5F * static_cast<float>(knot));
  size.zero_knot = 60;
  data::NumberFeatures day{.scale = 0.01F};
  day.cycles = {{.step_seconds = 2, .steps = 7}};
  return data::Encoder({testing::CategoryInput("coat", {{"a", "b"}, true}),
                        testing::NumberInput("size", size), testing::NumberInput("day", day),
                        testing::CategoryInput("town", {{"x"}})});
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
  const Tensor features = encoder.Encode(rows.view()).dense;
  ThreadPool pool(1);
  const data::Packing& packing = encoder.layout().packing();
  const data::Dataset packed = data::PackRows(rows, encoder, 3, pool);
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

}  // namespace
}  // namespace neural::train
