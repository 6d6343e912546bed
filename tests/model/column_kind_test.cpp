// A kind of column and a scorer of this test's own, which show that the two interfaces suffice.

#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <vector>

#include "model/input/predicting/model_rows.h"
#include "model/scorers/scorer.h"
#include "neural/formats/onnx.h"
#include "neural/nn/classifier.h"
#include "support/error_message.h"
#include "support/model_columns.h"

namespace neural::data {
namespace {

// A sparse feature for each byte of a string.
class LettersColumn final : public ColumnKind {
 public:
  std::string_view name() const override { return "letters"; }
  CellForm form() const override { return CellForm::kStrings; }
  std::vector<FeaturePart> parts() const override { return {{Block::kSparse, 256}}; }
  void Encode(Cells cells, const FeatureWriter& out) const override {
    SparseRows& sparse = out.Sparse(0);
    for (size_t row = 0; row < cells.size(); ++row) {
      for (const unsigned char letter : cells.Text(row)) sparse.indices.push_back(letter);
      sparse.values.resize(sparse.indices.size(), 1);
      sparse.EndRow();
    }
  }
  void FlagUnusual(Cells cells, std::span<uint8_t> flags) const override {
    for (size_t row = 0; row < cells.size(); ++row) flags[row] |= cells.Text(row).empty() ? 1 : 0;
  }
  nlohmann::json Store(const TensorsOut& /*tensors*/) const override { return {}; }
};

// The logits are the dense feature, and the count of letters.
class LengthScorer final : public nn::Scorer {
 public:
  std::string_view name() const override { return "length"; }
  void CheckFits(const Encoder& /*encoder*/, size_t /*classes*/) const override {}
  size_t RowsAtOnce(size_t /*rows*/, const ThreadPool* /*pool*/) const override { return 2; }
  Tensor Logits(const Features& features) const override {
    Tensor logits({features.rows, 2});
    const std::vector<size_t>& starts = features.sparse.front().starts;
    for (size_t row = 0; row < features.rows; ++row) {
      logits(row, 0) = features.dense(row, 0);
      logits(row, 1) = static_cast<float>(starts[row + 1] - starts[row]);
    }
    return logits;
  }
  bool FitsNoClass(std::span<const float> /*logits*/,
                   std::span<const double> probabilities) const override {
    return std::max(probabilities[0], probabilities[1]) < 0.6;
  }
  nlohmann::json Store(const TensorsOut& /*tensors*/) const override { return {}; }
};

nn::Classifier ClassifierOfLetters() {
  Encoder encoder({{"word", std::make_shared<LettersColumn>()}, testing::NumberInput("size")});
  encoder.set_gate(true);
  return {encoder, std::make_shared<LengthScorer>(), {"short", "long"}};
}

void ExpectAnswersOfFourRows(const nn::Classifier& classifier, Rows rows) {
  const std::vector<nn::Answer> answers = classifier.Predict(rows);
  ASSERT_EQ(answers.size(), 4U);
  EXPECT_EQ(answers[0].prediction, 1U);
  EXPECT_NEAR(answers[0].confidence, 1 / (1 + std::exp(-4)), 1e-12);
  EXPECT_EQ(answers[1].prediction, 0U);
  std::vector<bool> unusual;
  unusual.reserve(answers.size());
  for (const nn::Answer& answer : answers) unusual.push_back(answer.unusual);
  EXPECT_EQ(unusual, (std::vector{false, false, true, true}));  // Empty, and below the floor.
}

TEST(ColumnKind, StringsComeFromCellsInMemory) {
  const nn::Classifier classifier = ClassifierOfLetters();
  ExpectAnswersOfFourRows(classifier, classifier.encoder().Read(
                                          {{"hello", "1"}, {"12", "9"}, {"", "9"}, {"abc", "3"}}));
  EXPECT_TRUE(testing::FailsSaying("no string", [&] { classifier.Predict(Tensor({1, 2})); }));
}

TEST(ColumnKind, StringsComeFromAFileWhoseBadRowsAreSkipped) {
  const nn::Classifier classifier = ClassifierOfLetters();
  const std::string_view csv =
      "size,word,label\n1,hello,long\nbad,skipped,long\n9,12,short\n9,,short\n3,abc,long\n";
  io::DataInput input(io::OpenTable(io::ByteSource::OfBytes(csv)), "input",
                      {.reading = {.skip_invalid = true}}, {});
  ThreadPool pool(1);
  const RawRows rows =
      io::ReadTestRows(input, {classifier.encoder(), classifier.classes()}, {}, pool);
  ExpectAnswersOfFourRows(classifier, rows.view());
}

TEST(ColumnKind, OnnxRefusesItByName) {
  EXPECT_TRUE(testing::FailsSaying("column \"word\" is of the kind \"letters\"",
                                   [] { formats::ToOnnx(ClassifierOfLetters()); }));
}

}  // namespace
}  // namespace neural::data
