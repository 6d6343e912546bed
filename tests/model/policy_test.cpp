#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "core/safetensors.h"
#include "model/stored/policy_json.h"
#include "neural/formats/model_file.h"
#include "support/error_message.h"
#include "support/tiny_classifier.h"

namespace neural::formats {
namespace {

using testing::FailsSaying;
using testing::TinyClassifier;

// Squares the probabilities and doubles the dog's. It is also tests/fixtures/policy-v1.json.
policy::Policy ShopPolicy() {
  return {.scores = {.classes = {"dog", "cat"}, .score_columns = {"dog", "cat"}},
          .calibration = policy::Calibration{0.5, {std::numbers::ln2, 0}},
          .positive = "dog",
          .split = policy::Split::kColumn,
          .by = "shop",
          .rules = {{"north", 0.6, 0.1, {}, 900, 400, 9, 300, 2}, {.name = "south", .rows = 20}},
          .promise = {.goal = "triage",
                      .precision = 0.95,
                      .npv = 0.97,
                      .level = 0.95,
                      .group = "customer",
                      .group_cap = 2},
          .plain_sample = false};
}

TEST(PolicyFile, OfVersion1KeepsEverything) {
  EXPECT_EQ(policy::LoadPolicy("tests/fixtures/policy-v1.json"), ShopPolicy());
}

TEST(PolicyFile, KeepsWhatItIsAboutAndWhereItCameFrom) {
  const policy::Policy saved{
      .scores = {.classes = {"cat", "dog"}},
      .rules = {{.accept_from = 0.7, .rows = 9, .accepted = 5, .unusual = 2}},
      .promise = {.goal = "agreement",
                  .level = 0.95,
                  .accuracy = 0.9,
                  .keys = {"customer"},
                  .distinct_scores = true,
                  .skipped_rows = 3,
                  .period = policy::Period{"day", "2024-01-01", "2024-03-01"}},
      .gated = true,
      .defers = true,
      .provenance = {"2024-03-02T09:30:00Z", {"a.csv"}, "00ff"}};
  EXPECT_EQ(policy::DeserializePolicy(SerializePolicy(saved)), saved);
}

TEST(ModelWithPolicy, KeepsItAndDecidesByIt) {
  nn::Classifier saved = TinyClassifier();
  saved.set_policy(ShopPolicy());
  ThreadPool pool(1);
  for (const nn::Classifier& loaded : {DeserializeModel(SerializeModel(saved)),
                                       LoadModel("tests/fixtures/model-v2-policy.safetensors")}) {
    EXPECT_EQ(*loaded.policy(), *saved.policy());
    EXPECT_FALSE(loaded.policy()->threshold());
    // The logits of cat and dog are (1, 1), (3, 1) and (1, 1).
    const Tensor rows({3, 2}, {12, 0, 16, 0, 12, 0});
    const auto answers =
        loaded.Predict(rows, std::vector<std::string>{"north", "north", "west"}, pool);
    EXPECT_NEAR(answers[0].confidence, 2.0 / 3, 1e-12);
    EXPECT_NEAR(answers[1].confidence, 2 / (2 + std::exp(4)), 1e-12);
    EXPECT_TRUE(answers[0].accepted);
    EXPECT_TRUE(answers[1].rejected);
    EXPECT_FALSE(answers[2].accepted || answers[2].rejected);
    EXPECT_TRUE(FailsSaying("\"shop\"", [&] { loaded.Predict(rows); }));
  }
}

TEST(ModelWithPolicy, OfAnEarlierVersionFollowsADecisionThatWasEdited) {
  const policy::Policy certified{.scores = {.classes = {"cat", "dog"}},
                                 .rules = {{.accept_from = 0.75, .rows = 90, .accepted = 70}},
                                 .promise = {.goal = "precision", .precision = 0.9, .level = 0.95}};
  const auto with_threshold = [&certified](double threshold) {
    const Json decision = {
        {"threshold", threshold}, {"view", "top1"}, {"positive", nullptr}, {"promise", nullptr}};
    return *ReadPolicy({{"decision", decision}, {"policy", PolicyJson(&certified)}},
                       {"cat", "dog"});
  };
  EXPECT_EQ(with_threshold(0.75), certified);
  EXPECT_EQ(with_threshold(0.6).threshold(), 0.6);
  EXPECT_FALSE(with_threshold(0.6).promise.level);
}

TEST(ModelWithPolicy, KeepsItsCalibrationUnderAnotherThreshold) {
  nn::Classifier classifier = TinyClassifier();
  classifier.set_policy(ShopPolicy());
  classifier.set_threshold(0.65);
  EXPECT_TRUE(classifier.Decide(std::vector{0.5, 0.5}).accepted);
  EXPECT_FALSE(classifier.policy()->promise.level);
}

TEST(ModelFile, NoticesAnyFlippedBitOfAWeight) {
  const std::string whole = SerializeModel(TinyClassifier());
  for (size_t bit = SafetensorsHeaderEnd(whole) * 8; bit < whole.size() * 8; ++bit) {
    std::string changed = whole;
    changed[bit / 8] = static_cast<char>(changed[bit / 8] ^ (1 << bit % 8));
    EXPECT_THROW(DeserializeModel(changed), Error) << bit;
  }
}

}  // namespace
}  // namespace neural::formats
