#include <gtest/gtest.h>

#include <cmath>

#include "model/file/checkpoint.h"
#include "model/file/stored_file.h"
#include "neural/formats/model_file.h"
#include "support/error_message.h"
#include "support/tiny_classifier.h"

namespace neural::formats {
namespace {

using testing::FailsSaying;

// A container with this header, and `data_bytes` zeros after it.
std::string ContainerOf(const std::string& header, size_t data_bytes) {
  std::string bytes(8, '\0');
  bytes[0] = static_cast<char>(header.size() % 256);
  bytes[1] = static_cast<char>(header.size() / 256);
  return bytes + header + std::string(data_bytes, '\0');
}

std::string EntryOf(const std::string& shape, const std::string& offsets) {
  return R"({"dtype":"F32","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}";
}

nn::Classifier ShippedClassifier() {
  nn::Classifier classifier = testing::TinyClassifier();
  classifier.set_temperature(2);
  classifier.set_policy(
      policy::Policy{.scores = {.classes = classifier.classes()},
                     .positive = "dog",
                     .rules = {{.accept_from = 0.1 + 0.2, .rows = 70}},
                     .promise = {.goal = "recall", .recall = 0.9, .level = 0.95}});
  classifier.set_origin({"kind", 3, 70, 0xFEDCBA9876543210});
  return classifier;
}

TEST(Safetensors, WritesTheLayoutOfTheSpecification) {
  const std::vector<float> one = {1};
  const std::vector<NamedTensor> tensors = {{"a", {1}, one}};
  const std::string header =
      R"({"__metadata__":{"k":"v"},"a":{"data_offsets":[0,4],"dtype":"F32","shape":[1]}} )";
  EXPECT_EQ(WriteSafetensors({{"k", "v"}}, tensors), ContainerOf(header, 2) + "\x80\x3F");
}

TEST(Safetensors, RefusesWhatTheSpecificationForbids) {
  const auto fails = [](const char* words, const std::string& header, size_t data_bytes) {
    return FailsSaying(words,
                       [&] { SafetensorsReader(ContainerOf(header, data_bytes)).Read("a", {2}); });
  };
  const auto of_a = [](const std::string& entry) { return R"({"a":)" + entry + "}"; };
  const std::string good = EntryOf("[2]", "[0,8]");
  EXPECT_EQ(SafetensorsReader(ContainerOf(of_a(good) + "  ", 8)).Read("a", {2}), Tensor({2}));
  EXPECT_TRUE(fails("not a safetensors", " " + of_a(good), 8));
  EXPECT_TRUE(fails("truncated", of_a(good), 7));
  EXPECT_TRUE(fails("bytes follow", of_a(good), 9));
  EXPECT_TRUE(fails("gap", of_a(EntryOf("[2]", "[4,12]")), 12));
  EXPECT_TRUE(fails("overlap", of_a(good + R"(,"b":)" + good), 8));
  EXPECT_TRUE(fails("do not fit", of_a(EntryOf("[2]", "[0,4]")), 4));
  EXPECT_TRUE(fails("negative", of_a(EntryOf("[-2]", "[0,8]")), 8));
  EXPECT_TRUE(fails("cannot be read", R"({"__metadata__":{"k":1}})", 0));
  EXPECT_TRUE(fails("nested", of_a(std::string(5000, '[')), 0));
}

TEST(ModelFile, KeepsEverything) {
  const nn::Classifier saved = ShippedClassifier();
  for (const nn::Classifier& loaded : {DeserializeModel(SerializeModel(saved)),
                                       LoadModel("tests/fixtures/model-v1.safetensors")}) {
    EXPECT_EQ(loaded.classes(), saved.classes());
    EXPECT_EQ(ModelFingerprint(loaded), ModelFingerprint(saved));
    EXPECT_EQ(loaded.spec(), saved.spec());
    EXPECT_EQ(*loaded.policy(), *saved.policy());
    EXPECT_EQ(loaded.origin(), saved.origin());
    // The logits are (3, 1), at temperature 2.
    EXPECT_NEAR(loaded.Predict(Tensor({1, 2}, {16, 0}))[0].confidence, 1 / (1 + std::exp(1)),
                1e-15);
  }
}

TEST(ModelFingerprint, GoesByWhatTheModelAnswersAndNotByItsPolicy) {
  nn::Classifier classifier = testing::TinyClassifier();
  const std::string first = ModelFingerprint(classifier);
  classifier.set_threshold(0.7);
  EXPECT_EQ(ModelFingerprint(classifier), first);
  classifier.set_temperature(3);
  EXPECT_NE(ModelFingerprint(classifier), first);
  const nn::Classifier untrained(classifier.encoder(), nn::Network(classifier.spec()),
                                 {"cat", "dog"});
  EXPECT_NE(ModelFingerprint(untrained), first);
}

TEST(ModelFile, AnyCutOrChangedByteLoadsOrIsAnError) {
  const std::string whole = SerializeModel(ShippedClassifier());
  Random random(1);
  for (size_t at = 0; at < whole.size(); ++at) {
    ASSERT_TRUE(FailsSaying("truncated", [&] { DeserializeModel(whole.substr(0, at)); })) << at;
    std::string changed = whole;
    changed[at] = "0189-e[]{}\",\xFF"[random.Below(13)];
    try {
      EXPECT_EQ(DeserializeModel(changed).Predict(Tensor({1, 2})).size(), 1U);
    } catch (const Error& refusal) {
      EXPECT_STRNE(refusal.what(), "");
    }
  }
}

TEST(ModelFile, RefusesWeightsThatAreNotFinite) {
  std::string bytes = SerializeModel(ShippedClassifier());
  bytes.replace(bytes.size() - 4, 4, "\xFF\xFF\xFF\x7F");
  EXPECT_TRUE(FailsSaying("NaN", [&] { DeserializeModel(bytes); }));
}

TEST(Checkpoint, KnowsByWhichRulesItsTableWasRead) {
  const auto rules_in = [](const std::string& bytes) {
    return CheckpointReader(bytes).record().columns;
  };
  constexpr data::ColumnRules kNone = {false, false, false, false, false,
                                       false, false, false, false};
  data::ColumnRules some = kNone;
  some.reads_times = some.tames_outliers = true;
  EXPECT_EQ(rules_in(ReadStoredBytes("tests/fixtures/checkpoint-dates-v1.safetensors")), kNone);
  EXPECT_EQ(rules_in(ReadStoredBytes("tests/fixtures/checkpoint-ensemble-v2.safetensors")), some);
  for (const data::ColumnRules& rules : {kNone, some, data::ColumnRules()}) {
    EXPECT_EQ(rules_in(SerializeCheckpoint({.columns = rules}, {})), rules);
  }
}

TEST(Checkpoint, KeepsEverything) {
  const RunRecord record{{{"--seed", "1"}}, "AVX2", {{{"loss", 0.1 + 0.2}}}};
  Tensor saved({2, 3}, {1, 2, 3, 4, 5, 6});
  const auto state_of = [](Tensor& values) {
    return std::vector<nn::NamedMatrix<float>>{{"layer1.weight", values.view().Columns(0, 2)}};
  };
  for (const std::string& bytes : {SerializeCheckpoint(record, state_of(saved)),
                                   ReadStoredBytes("tests/fixtures/checkpoint-v1.safetensors")}) {
    const CheckpointReader checkpoint(bytes);
    EXPECT_EQ(checkpoint.record().settings, record.settings);
    EXPECT_EQ(checkpoint.record().simd, record.simd);
    EXPECT_EQ(checkpoint.record().epochs, record.epochs);
    Tensor restored({2, 3});
    checkpoint.Restore(state_of(restored));
    EXPECT_EQ(restored, Tensor({2, 3}, {1, 2, 0, 4, 5, 0}));
    Tensor taller({3, 3});
    EXPECT_TRUE(FailsSaying("shape", [&] { checkpoint.Restore(state_of(taller)); }));
    EXPECT_TRUE(FailsSaying("not a model", [&] { DeserializeModel(bytes); }));
  }
}

}  // namespace
}  // namespace neural::formats
