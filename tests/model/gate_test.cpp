#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "model/fit_encoder.h"
#include "neural/core/random.h"
#include "neural/formats/model_file.h"
#include "neural/nn/classifier.h"
#include "support/normal.h"

namespace neural::data {
namespace {

using Flags = std::vector<uint8_t>;
using ValueOfRow = std::function<float(size_t row)>;

Encoder FittedTo(RawTable table) {
  std::vector<size_t> all(table.rows.rows());
  std::iota(all.begin(), all.end(), 0);
  return FitEncoder(table, all, {});
}

RawTable TableOfColumns(std::vector<RawColumn> columns, size_t rows, const ValueOfRow& value) {
  RawTable table{.rows = {.labels = std::vector<int32_t>(rows)}, .columns = std::move(columns)};
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < table.columns.size(); ++i) table.rows.owned.push_back(value(row));
  }
  return table;
}

// Which of `values` are unusual to a model of one column, with 2,000 training rows.
Flags UnusualAmong(const std::vector<float>& values, RawColumn column, const ValueOfRow& value) {
  return FittedTo(TableOfColumns({std::move(column)}, 2000, value))
      .FindUnusual(MatrixView<const float>(values.data(), values.size(), 1));
}

float TenToTwenty(size_t row) { return 10 + static_cast<float>(row % 101) / 10; }

TEST(Gate, ANumberIsUnusualBeyondTheRangeByItsLength) {
  EXPECT_EQ(UnusualAmong({-0.1F, 0, 15, 30, 30.1F, NAN}, {"x"}, TenToTwenty),
            (Flags{1, 0, 0, 0, 1, 1}));
}

TEST(Gate, AGapIsUsualOnceTrainingHasSeenOne) {
  EXPECT_EQ(
      UnusualAmong({NAN}, {"x"}, [](size_t row) { return row == 5 ? NAN : TenToTwenty(row); }),
      Flags{0});
}

TEST(Gate, OneSlipDoesNotOpenItAndACommonCodePasses) {
  const auto with_slip = [](size_t row) { return row == 5 ? 1e7F : TenToTwenty(row); };
  EXPECT_EQ(UnusualAmong({15, 900, 1e7F}, {"x"}, with_slip), (Flags{0, 1, 1}));
  const auto with_code = [](size_t row) { return row % 10 == 0 ? 9999 : TenToTwenty(row); };
  EXPECT_EQ(UnusualAmong({15, 900, 9999, -9999}, {"x"}, with_code), (Flags{0, 1, 0, 1}));
}

TEST(Gate, AConstantColumnHasNoSay) {
  EXPECT_EQ(UnusualAmong({1e9F, NAN}, {"x"}, [](size_t /*row*/) { return 7.0F; }), (Flags{0, 0}));
}

TEST(Gate, LaterDatesAreUsual) {
  const RawColumn dates{.name = "day", .origin = 1.7e9, .times = Times::kDates};
  EXPECT_EQ(UnusualAmong({1e9F, -1.7e9F}, dates, [](size_t row) { return 1000.0F * row; }),
            (Flags{0, 1}));
  const auto seconds = [](size_t row) { return 1.7e9F + 1000.0F * row; };
  EXPECT_EQ(UnusualAmong({1.9e9F, 1.7e12F}, {"sent"}, seconds), (Flags{0, 1}));
  const auto years = [](size_t row) { return 2022.0F + row % 2; };
  EXPECT_EQ(UnusualAmong({2030, 30}, {"tax_year"}, years), (Flags{0, 1}));
}

TEST(Gate, ANewTextIsUnusualOnlyWhereAllWereCommon) {
  const auto is_new_unusual = [](const char* name, size_t texts, const ValueOfRow& value) {
    RawColumn column{name, true};
    for (size_t i = 0; i < texts; ++i) column.texts.push_back("text " + std::to_string(i));
    return UnusualAmong({InputColumn::kOtherText}, column, value).front() == 1;
  };
  const auto of_twenty = [](size_t row) { return static_cast<float>(row % 20); };
  EXPECT_TRUE(is_new_unusual("town", 20, of_twenty));
  EXPECT_TRUE(
      is_new_unusual("town", 21, [&](size_t row) { return row == 0 ? 20 : of_twenty(row); }));
  EXPECT_FALSE(is_new_unusual("town", 40,
                              [&](size_t row) { return of_twenty(row) + (row < 20 ? 20.0F : 0); }));
  EXPECT_FALSE(is_new_unusual("customer_id", 20, of_twenty));
}

TEST(Gate, TakesFewOrdinaryRowsOfASmallTableWithHeavyTails) {
  Random random(1);
  const auto heavy = [&random](size_t /*row*/) { return std::exp(testing::Normal(random)); };
  const std::vector<RawColumn> columns(30);
  const Encoder encoder = FittedTo(TableOfColumns(columns, 300, heavy));
  const Flags flags = encoder.FindUnusual(TableOfColumns(columns, 4000, heavy).rows.view());
  EXPECT_LT(std::ranges::count(flags, 1), 20);
}

TEST(Gate, ABlankPictureIsUnusualUnlessTrainingHadSome) {
  const Tensor pictures({2, 6}, {200, 0, 90, 201, 2, 90, /**/ 200, 0, 90, 200, 9, 90});
  for (const uint8_t last : {0, 50}) {
    RawTable table{.rows = {.labels = {0, 0}}};
    table.rows.images = Dataset({9, 9, 9, 0, 0, 0, /**/ 0, 0, 0, 0, 0, last}, {1, 2, 3}, {0, 0}, 1);
    EXPECT_EQ(FittedTo(table).FindUnusual(pictures), (last == 0 ? Flags{0, 0} : Flags{1, 0}));
  }
}

TEST(Gate, IsStoredAndAnOldModelHasNone) {
  const Encoder encoder = FittedTo(TableOfColumns({{"x"}}, 200, TenToTwenty));
  const nn::Classifier fitted(encoder, nn::Network({.inputs = 1, .hidden = {}, .outputs = 2}),
                              {"a", "b"});
  const auto answers =
      formats::DeserializeModel(formats::SerializeModel(fitted)).Predict(Tensor({2, 1}, {15, 900}));
  EXPECT_TRUE(answers[0].accepted && !answers[0].unusual);
  EXPECT_TRUE(!answers[1].accepted && answers[1].unusual);

  const nn::Classifier stored = formats::LoadModel("tests/fixtures/model-ensemble-v3.safetensors");
  const auto of_stored = stored.Predict(stored.encoder().Read(
      {{"1970-05-01", "3", "home"}, {"1970-05-01", "-1e9", "home"}, {"1970-05-01", "3", "help"}}));
  EXPECT_TRUE(!of_stored[0].unusual && of_stored[1].unusual && of_stored[2].unusual);

  const nn::Classifier old = formats::LoadModel("tests/fixtures/model-v1.safetensors");
  EXPECT_FALSE(old.has_gate());
  EXPECT_FALSE(old.Predict(Tensor({1, 2}, {1e6F, NAN})).front().unusual);
}

}  // namespace
}  // namespace neural::data
