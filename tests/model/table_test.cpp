#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/fingerprint.h"
#include "data/leaks.h"
#include "data/row_ids.h"
#include "model/fit_encoder.h"
#include "support/error_message.h"
#include "support/model_columns.h"

namespace neural::data {
namespace {

using testing::CategoryInput;
using testing::FailsSaying;
using testing::NumberInput;
using Floats = std::vector<float>;

RawTable TableOf(std::vector<RawColumn> columns, Floats values) {
  const size_t rows = values.size() / columns.size();
  return {.rows = {.owned = std::move(values), .labels = std::vector<int32_t>(rows)},
          .columns = std::move(columns)};
}

std::vector<size_t> FirstRows(size_t count) {
  std::vector<size_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Floats EncodedRow(const Encoder& encoder, const RawTable& table, size_t row) {
  return testing::DenseFeatures(encoder, table.rows.values().Row(row));
}

TEST(FitEncoder, LearnsFromTheTrainingRowsAlone) {
  RawTable table = TableOf({{"coat", true, {"white", "grey", "once", "unseen"}}, {"size"}, {"one"}},
                           {0,   8,   1,  //
                            0,   12,  1,  //
                            1,   8,   1,  //
                            1,   12,  1,  //
                            2,   NAN, 1,  // The last training row.
                            3,   30,  5,  //
                            NAN, 10,  NAN});
  const Encoder encoder = FitEncoder(table, FirstRows(5), {});
  // size, one, size is missing, grey, white
  EXPECT_EQ(EncodedRow(encoder, table, 0), (Floats{-1, 0, 0, 0, 1}));
  EXPECT_EQ(EncodedRow(encoder, table, 3), (Floats{1, 0, 0, 1, 0}));
  EXPECT_EQ(EncodedRow(encoder, table, 4), (Floats{0, 0, 1, 0, 0}));
  EXPECT_EQ(EncodedRow(encoder, table, 5), (Floats{10, 0, 0, 0, 0}));
  EXPECT_EQ(EncodedRow(encoder, table, 6), (Floats{0, 0, 0, 0, 0}));
}

TEST(FitEncoder, KeepsTheCommonestTexts) {
  RawColumn column{"town", true};
  Floats values;
  for (size_t i = 0; i < kMostCategories + 20; ++i) {
    column.texts.push_back(std::to_string(i));
    values.insert(values.end(), i < 20 ? 2 : 3, static_cast<float>(i));
  }
  RawTable table = TableOf({column}, values);
  const Encoder encoder = FitEncoder(table, FirstRows(values.size()), {});
  EXPECT_EQ(encoder.features(), kMostCategories);
  EXPECT_EQ(encoder.columns()[0].ValueOf("19"), InputColumn::kOtherText);
  EXPECT_GE(encoder.columns()[0].ValueOf("20"), 0);
}

TEST(FitEncoder, ALargeMeanDoesNotHideTheSpread) {
  RawTable table = TableOf({{"time"}}, {16'000'000, 16'000'002});
  std::string note;
  const Encoder encoder =
      FitEncoder(table, FirstRows(2), {.on_note = [&](std::string_view text) { note = text; }});
  EXPECT_EQ(EncodedRow(encoder, table, 1), Floats{1});
  EXPECT_NE(note.find("float32"), std::string::npos);
}

TEST(InputColumn, TellsMissingTextFromOtherText) {
  const InputColumn column = CategoryInput("", {{"None", "grey"}});
  for (const char* text : {"", "NA", " n/a ", "none", "#REF!"}) {
    EXPECT_TRUE(std::isnan(column.ValueOf(text))) << text;
  }
  EXPECT_EQ(column.ValueOf("None"), 0);
  EXPECT_EQ(column.ValueOf("nab"), InputColumn::kOtherText);
}

TEST(InputColumn, KnowsABooleanAsASpreadsheetSavesIt) {
  const InputColumn column = CategoryInput("", {{"False", "True", "maybe"}});
  EXPECT_EQ(column.ValueOf("TRUE"), 1);
  EXPECT_EQ(column.ValueOf("false"), 0);
  EXPECT_EQ(column.ValueOf("MAYBE"), InputColumn::kOtherText);
  EXPECT_EQ(column.ValueOf("YES"), InputColumn::kOtherText);
}

TEST(InputColumn, TakesAnySpellingOfABoolean) {
  const InputColumn flag = CategoryInput("", {{"False", "True"}});
  for (const char* text : {"1", "1.0", "yes", "TRUE"}) EXPECT_EQ(flag.ValueOf(text), 1) << text;
  for (const char* text : {"0", "No"}) EXPECT_EQ(flag.ValueOf(text), 0) << text;
  for (const char* text : {"2", "Y"}) EXPECT_EQ(flag.ValueOf(text), InputColumn::kOtherText);
}

TEST(SpellingKey, JoinsSlipsOfThePenButNoCodes) {
  EXPECT_EQ(SpellingKey("SOUTH"), SpellingKey("south."));
  EXPECT_EQ(SpellingKey("New  York"), SpellingKey("new york"));
  EXPECT_EQ(SpellingKey("NO"), SpellingKey("no"));
  for (const auto& [one, other] : {std::pair("Aa", "AA"), {"C++", "C#"}, {"AB+", "AB-"}}) {
    EXPECT_NE(SpellingKey(one), SpellingKey(other));
  }
}

TEST(Encoder, RefusesColumnsThatContradictThemselves) {
  using Columns = std::vector<InputColumn>;
  EXPECT_TRUE(FailsSaying("Two columns",
                          [] { return Encoder(Columns{NumberInput("a"), NumberInput("a")}); }));
  EXPECT_TRUE(FailsSaying("some have none",
                          [] { return Encoder(Columns{NumberInput("a"), NumberInput("")}); }));
  EXPECT_TRUE(FailsSaying("No column", [] { return Encoder(Columns{CategoryInput("a", {})}); }));
  EXPECT_TRUE(FailsSaying("in order", [] { return CategoryInput("a", {{"y", "x"}}); }));
}

TEST(FindRowIds, TellsIdsFromMeasurements) {
  Floats values;
  for (int row = 0; row < 50; ++row) {
    const auto shuffled = static_cast<float>(row * 7 % 50);
    const auto place = static_cast<float>(row);
    values.insert(values.end(), {1000 * place, shuffled, 999 * shuffled, 999 * shuffled,
                                 place + 0.5F, std::floor(place / 2)});
  }
  const RawTable table = TableOf({{"a"}, {"b"}, {"user_id"}, {"acid"}, {"c"}, {"id"}}, values);
  EXPECT_EQ(FindRowIds(table), (std::vector<size_t>{0, 1, 2}));
}

TEST(FindRowIds, OrderAloneMakesNoId) {
  Floats values;
  for (int row = 0; row < 50; ++row) values.insert(values.end(), 2, static_cast<float>(row * row));
  RawTable table = TableOf({{"population"}, {"order_no"}}, values);
  EXPECT_EQ(FindRowIds(table), std::vector<size_t>{1});
  table.rules.leaves_out_ids = false;
  EXPECT_EQ(FindRowIds(table), (std::vector<size_t>{0, 1}));
}

TEST(Fingerprint, GoesByContentAndNotByOrder) {
  const auto of = [](std::vector<std::string> classes, std::vector<int32_t> labels,
                     std::vector<double> scores) {
    return Fingerprint(
        Predictions{{.classes = std::move(classes)}, std::move(labels), std::move(scores), 2});
  };
  const uint64_t original = of({"a", "b"}, {0, 1}, {0.9, 0.1, 0.3, 0.7});
  EXPECT_EQ(original, 9851581859761858462U)
      << "Model files hold such numbers, so it must never change.";
  EXPECT_EQ(original, of({"b", "a"}, {0, 1}, {0.7, 0.3, 0.1, std::nextafter(0.9, 1)}));
  EXPECT_NE(original, of({"a", "b"}, {1, 0}, {0.9, 0.1, 0.3, 0.7}));
  EXPECT_NE(original, of({"a", "b"}, {0, 1}, {0.9, 0.1, 0.3001, 0.6999}));
}

}  // namespace
}  // namespace neural::data
