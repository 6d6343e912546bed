#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "core/safetensors.h"
#include "neural/formats/model_file.h"
#include "support/error_message.h"
#include "support/tiny_classifier.h"

namespace neural::formats {
namespace {

using testing::FailsSaying;
using testing::TinyClassifier;

// Squares the probabilities and doubles the dog's. It is also tests/fixtures/policy-v1.json.
policy::Policy ShopPolicy() {
  return {.scores = {.classes = {"dog", "cat"}, .columns = {"dog", "cat"}},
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

std::string VersionOf(const nn::Classifier& classifier) {
  return SafetensorsReader(SerializeModel(classifier)).metadata().at("format_version");
}

TEST(PolicyFile, OfVersion1KeepsEverything) {
  EXPECT_EQ(policy::LoadPolicy("tests/fixtures/policy-v1.json"), ShopPolicy());
}

TEST(ModelWithPolicy, KeepsItAndDecidesByIt) {
  nn::Classifier saved = TinyClassifier();
  saved.set_policy(ShopPolicy());
  EXPECT_EQ(VersionOf(saved), "2");
  ThreadPool pool(1);
  for (const nn::Classifier& loaded : {DeserializeModel(SerializeModel(saved)),
                                       LoadModel("tests/fixtures/model-v2-policy.safetensors")}) {
    EXPECT_EQ(*loaded.policy(), *saved.policy());
    EXPECT_GT(loaded.decision()->threshold, 1);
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

TEST(ModelWithPolicy, OfOneThresholdStaysVersion1) {
  nn::Classifier classifier = TinyClassifier();
  classifier.set_policy({.scores = {.classes = {"cat", "dog"}},
                         .rules = {{.accept_from = 0.75, .rows = 90, .accepted = 70}},
                         .promise = {.goal = "precision", .precision = 0.9, .level = 0.95}});
  EXPECT_EQ(VersionOf(classifier), "1");
  const nn::Classifier loaded = DeserializeModel(SerializeModel(classifier));
  EXPECT_EQ(loaded.decision(),
            (nn::Decision{0.75, {}, nn::Promise{"precision", 0.9, 0.95, true, 90}}));
  EXPECT_EQ(loaded.policy()->rules.front().accepted, 70);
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
