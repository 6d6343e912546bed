#include "text/training/trainer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "support/normal.h"
#include "text/floor.h"
#include "text/join.h"

namespace neural::text {
namespace {

constexpr size_t kNoiseFeatures = 50;

// Feature c speaks for class c. The last feature is no n-gram, and says nothing.
FeatureRows ClassRows(size_t begin, size_t end, size_t classes, float other) {
  FeatureRows rows;
  for (size_t row = begin; row < end; ++row) {
    const auto noise = static_cast<uint32_t>(classes + Random(row).Below(kNoiseFeatures));
    const std::span<Term> terms = rows.Extend(3);
    terms[0] = {static_cast<uint32_t>(row % classes), 0.7F};
    terms[1] = {noise, 0.7F};
    terms[2] = {static_cast<uint32_t>(classes + kNoiseFeatures), other};
    rows.EndRow();
  }
  return rows;
}

Examples ClassExamples(size_t rows, size_t validation, size_t classes, ThreadPool& pool,
                       float other = -0.25F) {
  const size_t ngrams = classes + kNoiseFeatures;
  const auto source = [&](size_t begin, size_t end) {
    return ClassRows(begin, end, classes, other);
  };
  Examples examples{.features = {rows, ngrams + 1, ngrams, source, pool},
                    .weights = std::vector<float>(rows, 1),
                    .training_rows = rows - validation,
                    .classes = classes};
  for (size_t row = 0; row < rows; ++row) examples.labels.push_back(row % classes);
  return examples;
}

void Unwatched(double /*share*/) {}

size_t RightRows(const Tensor& logits, size_t first_row) {
  size_t right = 0;
  for (size_t row = 0; row < logits.rows(); ++row) {
    const auto own = logits.view().Row(row);
    right += &*std::ranges::max_element(own) == &own[(first_row + row) % own.size()];
  }
  return right;
}

TEST(TextTrainer, EachMemberLearns) {
  ThreadPool pool(2);
  for (const size_t classes : {2, 77, 150, 300}) {
    Trainer trainer(ClassExamples(33 * classes, 3 * classes, classes, pool), {}, pool);
    for (int epoch = 0; epoch < 6; ++epoch) trainer.TrainEpoch(Unwatched);
    const MemberLogits logits = trainer.ValidationLogits();
    EXPECT_EQ(RightRows(logits.perceptrons, 0), 3 * classes) << classes;
    EXPECT_EQ(RightRows(logits.linear, 0), classes <= 256 ? 3 * classes : 3) << classes;
  }
}

TEST(TextTrainer, GivesTheSameBitsOnAnyThreadsAndAfterResuming) {
  ThreadPool one(1);
  ThreadPool three(3);
  Trainer whole(ClassExamples(5'000, 200, 90, one), {.epochs = 2}, one);
  Trainer resumed(ClassExamples(5'000, 200, 90, three), {.epochs = 2}, three);
  whole.TrainEpoch(Unwatched);
  const auto from = whole.State();
  const auto to = resumed.State();
  for (size_t i = 0; i < from.size(); ++i) to[i].values.Assign(from[i].values.ToTensor());
  resumed.ResumeAfter(1);
  for (Trainer* trainer : {&whole, &resumed}) {
    trainer->TrainEpoch(Unwatched);
    trainer->LearnValidationRows(Unwatched);
  }
  for (size_t i = 0; i < from.size(); ++i) {
    EXPECT_TRUE(from[i].values.ToTensor() == to[i].values.ToTensor()) << from[i].name;
  }
}

TEST(TextTrainer, LearnsAClassThatOnlyValidationRowsHave) {
  ThreadPool pool(1);
  Trainer trainer(ClassExamples(10, 1, 10, pool), {}, pool);
  for (int epoch = 0; epoch < 6; ++epoch) trainer.TrainEpoch(Unwatched);
  const float before = trainer.ValidationLogits().linear(0, 9);
  trainer.LearnValidationRows(Unwatched);
  EXPECT_EQ(before, 0);
  EXPECT_GT(trainer.ValidationLogits().linear(0, 9), 0.1);
}

TEST(TextTrainer, StaysBoundedUnderHeavyRowsLargeFeaturesAndNoisyLabels) {
  ThreadPool pool(1);
  Examples examples = ClassExamples(2'000, 10, 2, pool, 50);
  Random random(1);
  for (int32_t& label : examples.labels) label = static_cast<int32_t>(random.Below(2));
  for (size_t row = 0; row < 2'000; row += 100) examples.weights[row] = 90;
  Trainer trainer(std::move(examples), {}, pool);
  for (int epoch = 0; epoch < 6; ++epoch) trainer.TrainEpoch(Unwatched);
  const MemberLogits logits = trainer.ValidationLogits();
  for (const float logit : logits.linear.values()) EXPECT_LT(std::abs(logit), 3);
  for (const float logit : logits.perceptrons.values()) EXPECT_LT(std::abs(logit), 1'000);
}

// Labels are drawn from the softmax of twice the first member's logits. The second is noise, and
// the third points the wrong way.
TEST(Join, FindsTheWeightsBehindTheLabels) {
  constexpr size_t kRows = 8'000;
  Random random(5);
  std::vector<Tensor> logits(3, Tensor({kRows, 2}));
  std::vector<int32_t> labels;
  for (size_t row = 0; row < kRows; ++row) {
    const double hidden = testing::Normal(random);
    logits[0](row, 1) = testing::Normal(random);
    logits[1](row, 1) = testing::Normal(random);
    logits[2](row, 1) = -hidden;
    labels.push_back(random.Uniform() < 1 / (1 + std::exp(-2 * logits[0](row, 1) - 0.3 * hidden)));
  }
  const std::vector<JoinedMember> members = {{logits[0]}, {logits[1]}, {logits[2]}};
  const std::vector<float> weights = FitJoin(members, labels);
  EXPECT_NEAR(weights[0], 2, 0.15);
  EXPECT_NEAR(weights[1], 0, 0.1);
  EXPECT_EQ(weights[2], 0);
  EXPECT_EQ(FitJoin(members, {}), std::vector<float>(3, 1));
  EXPECT_EQ(FitJoin(members, labels, std::vector<float>(kRows, 0)), std::vector<float>(3, 1));
}

TEST(Floor, LiesUnderAllButOneRowInFifty) {
  Tensor logits({149, 2});
  for (size_t row = 0; row < 149; ++row) logits(row, 1) = 0.25F * (149 - row);
  EXPECT_EQ(FitFloor(logits).lead, 0.75);
  const auto is_above = [&](size_t rows, float lead) {
    const double confidence = 1 / (1 + std::exp(-lead));
    return FitFloor(logits.view().Rows(0, rows))
        .IsAbove(std::array{lead, 0.0F}, std::array{confidence, 1 - confidence});
  };
  EXPECT_TRUE(is_above(149, 0.7F));
  EXPECT_FALSE(is_above(149, 0.75F));
  EXPECT_FALSE(is_above(48, 0));  // Too few rows to tell.
  // These rows are all certain, and one that is 90% sure is still usual.
  EXPECT_TRUE(is_above(100, 2.1F));
  EXPECT_FALSE(is_above(100, 2.3F));
}

TEST(Floor, TellsARowThatFitsTwoClassesFromOneThatFitsNone) {
  EXPECT_EQ(LeadOf(std::array<float, 5>{0, 8, 0, 8, 0}), 6);
  EXPECT_EQ(LeadOf(std::array<float, 5>{0, 1.5F, 0, 0, 0}), 1.5);
  std::vector<float> many(30, -50);  // Only ten rivals count.
  std::iota(many.begin() + 9, many.begin() + 20, 0.0F);
  EXPECT_EQ(LeadOf(many), 5.5);
}

}  // namespace
}  // namespace neural::text
