#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "neural/core/error.h"
#include "neural/core/random.h"
#include "predictions/prediction_stream.h"

namespace neural::io {
namespace {

Predictions PredictionsIn(std::string_view bytes, const InputOptions& options = {}) {
  ThreadPool pool(1);
  Predictions all;
  PredictionStream stream(options, pool, {},
                          [&](const PredictionBatch& batch) { all.Append(batch); });
  stream.Read(*OpenTable(ByteSource::OfBytes(bytes), stream.source_options()), "input");
  stream.Finish("input");
  return all;
}

TEST(PredictionStream, SkipsInvalidRowsWithoutTheirClasses) {
  InputOptions options{.weight = "w", .by = {"fold"}};
  options.skip_invalid = true;
  const Predictions read =
      PredictionsIn("label,pred,conf,w,fold\na,a,0.5,1,x\nz,a,NA,1,y\n\nb,c,0.25,2,\n", options);
  EXPECT_EQ(read.schema.layout, Layout::kConfidence);
  EXPECT_EQ(read.schema.classes, (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_EQ(read.schema.slice_names, (std::vector<std::string>{"x", "(missing)"}));
  EXPECT_EQ(read.predictions, (std::vector<int32_t>{0, 2}));
  EXPECT_EQ(read.scores, (std::vector<double>{0.5, 0.25}));
  EXPECT_EQ(read.weights, (std::vector<double>{1, 2}));
  EXPECT_EQ(read.lines, (std::vector<int64_t>{2, 5}));
  EXPECT_EQ(read.skipped_rows, 1);
}

TEST(PredictionStream, PutsOpenSetLabelsAfterTheScoredClasses) {
  const Predictions read = PredictionsIn("label,p_b,p_a\nc,0.5,0.5\na,0,1\n", {.open_set = true});
  EXPECT_EQ(read.schema.classes, (std::vector<std::string>{"b", "a", "c"}));
  EXPECT_EQ(read.labels, (std::vector<int32_t>{2, 1}));
}

TEST(PredictionStream, ReadsNumbersAsTheCLibraryDoes) {
  Random random(2);
  std::string text = "label,score\n";
  std::vector<double> expected;
  for (int row = 0; row < 5000; ++row) {
    std::string number = (row % 3 == 0 ? "-" : "") + std::to_string(random.Below(12));
    if (row % 11 != 0) number += ".";
    for (uint64_t i = row % 11 == 0 ? 0 : random.Below(22); i > 0; --i)
      number += std::to_string(random.Below(10));
    if (row % 4 == 0) number += "e" + std::to_string(static_cast<int>(random.Below(40)) - 30);
    expected.push_back(std::stod(number));
    text += "1," + number + "\n";
  }
  EXPECT_EQ(PredictionsIn(text, {.score_kind = ScoreKind::kRaw}).scores, expected);
}

// Whatever a changed byte does, it must end in rows that fit their schema, or in an Error.
TEST(PredictionStream, SurvivesDamagedInput) {
  const std::array<std::string, 5> seeds = {
      "t\n,label;p_a;p_b\r\n\"a\";0,5;50%\nb;0,1;0,9\n",
      "label,prediction,score\n1,1,0.75\n0,1,0.5\n0,0,0.25\n",
      "y,probs\n[0 1],\"{'0': 0.25, '1': np.float32(0.75)}\"\n",
      R"({"label": "a", "out": [{"label": "a", "score": 1}, {"label": "b", "score": 0}]})",
      R"({"label": {"0": 1, "1": 0}, "scores": [[0.5, 0.5], [1, 0]], "classes": ["a"]})"};
  constexpr std::string_view kLetters = "\"',;:[]{}()\n\r\\ 01.-ea%";
  Random random(3);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = seeds[trial % seeds.size()];
    for (uint64_t edits = 1 + random.Below(3); edits > 0; --edits) {
      text.replace(random.Below(text.size()), random.Below(3), 1,
                   kLetters[random.Below(kLetters.size())]);
    }
    try {
      const Predictions read = PredictionsIn(text);
      EXPECT_EQ(read.scores.size(), read.labels.size() * read.score_columns) << text;
      for (const size_t label : read.labels) EXPECT_LT(label, read.schema.classes.size()) << text;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace neural::io
