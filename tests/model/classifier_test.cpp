#include <gtest/gtest.h>

#include <cmath>

#include "nn/temperature.h"
#include "support/error_message.h"
#include "support/tiny_classifier.h"

namespace neural::nn {
namespace {

using testing::FailsSaying;
using testing::TinyClassifier;

// The logits are (3, 1), (0, 3) and (1, 1).
Tensor ThreePets() { return {{3, 2}, {16, 0, NAN, 1, 12, data::InputColumn::kOtherText}}; }

TEST(Classifier, GivesTheSoftmaxOfLogitsOverTheTemperature) {
  Classifier classifier = TinyClassifier();
  classifier.set_temperature(2);
  const std::vector<double> probabilities = classifier.Probabilities(ThreePets());
  EXPECT_NEAR(probabilities[0], 1 / (1 + std::exp(-1)), 1e-15);
  EXPECT_NEAR(probabilities[3], 1 / (1 + std::exp(-1.5)), 1e-15);
  EXPECT_EQ(probabilities[4], 0.5);
}

TEST(Classifier, AcceptsFromTheThresholdUp) {
  Classifier classifier = TinyClassifier();
  const std::vector<Answer> without = classifier.Predict(ThreePets());
  EXPECT_TRUE(without[2].accepted);
  EXPECT_EQ(without[2].prediction, 0U);  // The first of equals.

  classifier.set_threshold(without[0].confidence);
  EXPECT_TRUE(classifier.Predict(ThreePets())[0].accepted);
  classifier.set_threshold(std::nextafter(without[0].confidence, 1));
  const std::vector<Answer> answers = classifier.Predict(ThreePets());
  EXPECT_FALSE(answers[0].accepted);
  EXPECT_TRUE(answers[1].accepted);
  EXPECT_EQ(answers[1].prediction, 1U);
}

TEST(Classifier, AnswersOnlyItsClassInTheClassView) {
  Classifier classifier = TinyClassifier();
  classifier.set_policy(policy::Policy{.scores = {.classes = classifier.classes()},
                                       .positive = "dog",
                                       .rules = {{.accept_from = 0.9}},
                                       .promise = {"precision"}});
  classifier.set_threshold(0.1);
  EXPECT_EQ(classifier.policy()->promise, policy::Promise());
  const Answer answer = classifier.Predict(ThreePets())[0];
  EXPECT_EQ(answer.prediction, 1U);
  EXPECT_NEAR(answer.confidence, 1 / (1 + std::exp(2)), 1e-15);
  EXPECT_TRUE(answer.accepted);
}

TEST(Classifier, ScoresARowTheSameAloneAndAmongOthers) {
  const NetworkSpec spec{.inputs = 70, .hidden = {50}, .outputs = 3};
  const Classifier classifier(data::Encoder({7, 10}, {}), Network(spec), {"a", "b", "c"});
  Random random(1);
  Tensor rows({250, 70});
  for (size_t i = 0; i < rows.size(); ++i) {  // From nearly empty rows to full ones.
    rows.values()[i] = random.Below(rows.size()) < i ? static_cast<float>(random.Below(256)) : 0;
  }
  ThreadPool pool(3);
  const std::vector<double> together = classifier.Probabilities(rows, pool);
  for (size_t row = 0; row < rows.rows(); ++row) {
    ASSERT_EQ(classifier.Probabilities(rows.view().Rows(row, row + 1))[2], together[3 * row + 2]);
  }
}

TEST(Classifier, RefusesWhatDoesNotFit) {
  Classifier tiny = TinyClassifier();
  EXPECT_TRUE(FailsSaying("rows of 2 values", [&] { tiny.Predict(Tensor({1, 3})); }));
  EXPECT_TRUE(FailsSaying("Row 2", [&] { tiny.Predict(Tensor({2, 2}, {1, 0, -INFINITY, 0})); }));
  EXPECT_TRUE(FailsSaying("0..1", [&] { tiny.set_threshold(NAN); }));
  EXPECT_TRUE(FailsSaying("\"owl\"", [&] {
    tiny.set_policy(
        policy::Policy{.scores = {.classes = tiny.classes()}, .positive = "owl", .rules = {{}}});
  }));
  EXPECT_TRUE(FailsSaying("above 0", [&] { tiny.set_temperature(0); }));
  const auto with_classes = [&](const std::vector<std::string>& classes) {
    return Classifier(tiny.encoder(), Network(tiny.spec()), classes);
  };
  EXPECT_TRUE(FailsSaying("1 classes", [&] { with_classes({"a"}); }));
  EXPECT_TRUE(FailsSaying("Two classes", [&] { with_classes({"a", "a"}); }));
}

TEST(Classifier, DescribesOnlyTheNetworkThatItHolds) {
  const data::Encoder encoder({1, 2}, {});
  const NetworkSpec spec{2, {3}, 2, Activation::kTanh};
  EXPECT_EQ(Classifier(encoder, Network(spec), {"a", "b"}).spec(), spec);

  // The widths of that spec, with no activation between them.
  std::vector<std::unique_ptr<Layer>> layers;
  layers.push_back(std::make_unique<Linear>(3));
  layers.push_back(std::make_unique<Linear>(2));
  EXPECT_TRUE(FailsSaying("NetworkSpec", [&] {
    return Classifier(encoder, Network(std::move(layers), 2), {"a", "b"});
  }));
}

TEST(FitTemperature, MakesConfidenceMatchAccuracy) {
  ThreadPool pool(1);
  const Tensor logits({4, 2}, {5, 0, 5, 0, 5, 0, 5, 0});
  const auto fit = [&](std::vector<int32_t> labels) {
    return FitTemperature(logits, labels, pool);
  };
  // Three of four are right, and sigmoid(5 / T) = 3/4 where 5 / T = ln 3.
  EXPECT_NEAR(fit({0, 0, 0, 1}), 5 / std::log(3), 1e-12);
  EXPECT_EQ(fit({0, 0, 0, 0}), kLowestTemperature);
  EXPECT_EQ(fit({0, 1, 1, 1}), kHighestTemperature);
}

}  // namespace
}  // namespace neural::nn
