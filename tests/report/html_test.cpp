#include "neural/report/html.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <limits>

#include "core/score_type.h"
#include "neural/core/error.h"
#include "neural/core/random.h"
#include "report/curves/curve_sample.h"
#include "report/json/json.h"
#include "report/page/page.h"
#include "support/normal.h"
#include "support/one_score.h"

namespace neural::report {
namespace {

using ::neural::testing::EvaluationOf;
using ::neural::testing::OneScoreRows;
using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

std::string DataTextOf(const std::string& page) {
  const size_t around = kPageBeforeData.size() + kPageAfterData.size();
  return page.substr(kPageBeforeData.size(), page.size() - around);
}

Json PageModelOf(const metrics::Evaluation& evaluation, const HtmlOptions& options = {}) {
  return Json::parse(DataTextOf(ToHtml(evaluation, options)))["models"][0];
}

std::vector<double> StopThresholds(const Json& model) {
  std::vector<double> thresholds;
  for (const std::string text : model["stops"]["threshold"]) {
    thresholds.push_back(std::strtod(text.c_str(), nullptr));
  }
  return thresholds;
}

// Most scores lie above 0.999, and a higher one is more often positive.
Predictions RowsPiledNearOne(size_t count, ScoreType type) {
  Random random(5);
  Predictions rows = OneScoreRows({}, {});
  rows.score_type = type;
  for (size_t row = 0; row < count; ++row) {
    const double log_odds = 9 + 5 * testing::Normal(random);
    rows.scores.push_back(RoundTo(type, 1 / (1 + std::exp(-log_odds))));
    rows.labels.push_back(log_odds + 3 * testing::Normal(random) > 0 ? 1 : 0);
  }
  return rows;
}

void ExpectStopsCountLikeALoop(const Predictions& rows, const metrics::EvaluationOptions& options) {
  const Json model = PageModelOf(EvaluationOf(rows, options));
  const std::vector<double> thresholds = StopThresholds(model);
  ASSERT_GT(thresholds.size(), options.thresholds.size());
  ASSERT_TRUE(std::ranges::is_sorted(thresholds));
  for (size_t stop = 0; stop < thresholds.size(); ++stop) {
    const double threshold = RoundTo(rows.score_type, thresholds[stop]);
    std::map<std::string, double> expected;
    double* const counts[2][2] = {{&expected["tn"], &expected["fn"]},  // NOLINT(*-c-arrays)
                                  {&expected["fp"], &expected["tp"]}};
    for (size_t row = 0; row < rows.labels.size(); ++row) {
      *counts[rows.scores[row] >= threshold][rows.labels[row]] +=
          rows.weights.empty() ? 1 : rows.weights[row];
    }
    for (const auto& [key, count] : expected) {
      ASSERT_EQ(model["stops"][key][stop].get<double>(), count) << key << " at " << threshold;
    }
  }
}

TEST(HtmlStops, CountLikeALoopInEveryScoreType) {
  for (const ScoreType type : {ScoreType::kFloat16, ScoreType::kFloat32, ScoreType::kFloat64}) {
    for (const bool bounded : {false, true}) {
      ExpectStopsCountLikeALoop(RowsPiledNearOne(300, type), {.bounded = bounded});
    }
  }
}

TEST(HtmlStops, SumWeights) {
  Predictions rows = OneScoreRows({1, 0, 1, 0}, {0.91, 0.83, 0.42, 0.17});
  rows.weights = {0.5, 2, 0.25, 0};
  ExpectStopsCountLikeALoop(rows, {});
  EXPECT_TRUE(PageModelOf(EvaluationOf(rows))["targets"][0]["guaranteed"].is_null());
}

TEST(HtmlStops, TellNeighbouringAndExtremeRawScoresApart) {
  const double infinity = std::numeric_limits<double>::infinity();
  Predictions rows = OneScoreRows(
      {1, 0, 1, 0, 1, 0, 1, 0},
      {infinity, 1.7e308, std::nextafter(3.0, 4.0), 3, 5e-324, 0, -1.7e308, -infinity});
  rows.schema.score_kind = ScoreKind::kRaw;
  ExpectStopsCountLikeALoop(rows, {.thresholds = {0.5}});
}

TEST(HtmlStops, TakeTheRoundestNumberBetweenTwoScores) {
  const Predictions rows = OneScoreRows({0, 0, 0}, {0.98765, 0.98123, 0.31415});
  EXPECT_THAT(StopThresholds(PageModelOf(EvaluationOf(rows, {.thresholds = {}}))),
              ElementsAre(0.3, 0.6, 0.984));
}

TEST(HtmlStops, AreAboutTwoThousandAndStayFineWhereScoresPileUp) {
  const Predictions rows = RowsPiledNearOne(20'000, ScoreType::kFloat64);
  const Json model = PageModelOf(EvaluationOf(rows, {.thresholds = {0.123, 0.5}}));
  EXPECT_NEAR(StopThresholds(model).size(), 2000, 10);
  EXPECT_THAT(StopThresholds(model), IsSupersetOf({0.123, 0.5}));
  EXPECT_EQ(model["axis"]["stretched"], true);
  const std::vector<double> kept = model["stops"]["tp"];
  for (size_t stop = 1; stop < kept.size(); ++stop) {
    ASSERT_LE(kept[stop - 1] - kept[stop], 40) << "a step passes over more than 0.2% of the rows";
  }
}

// Of 2,000 rows by falling score, every tenth after the first 1,500 is negative. Precision is 99%
// down to row 1,669 (16 negatives), and the exact band certifies it down to row 1,569.
TEST(HtmlTargets, PointAtTheObservedAndTheGuaranteedThreshold) {
  Predictions rows = OneScoreRows({}, {});
  for (int i = 1; i <= 2000; ++i) {
    rows.scores.push_back((2000 - i) / 2000.0);
    rows.labels.push_back(i > 1500 && i % 10 == 0 ? 0 : 1);
  }
  const Json model = PageModelOf(EvaluationOf(rows));
  const Json& stops = model["stops"];
  const Json& target = model["targets"][1];
  EXPECT_EQ(target["precision"], 0.99);
  EXPECT_EQ(stops["threshold"][target["guaranteed"].get<size_t>()], "0.2155");
  EXPECT_EQ(stops["threshold"][target["observed"].get<size_t>()], "0.1655");
  EXPECT_TRUE(model["targets"][2]["guaranteed"].is_null());
  EXPECT_EQ(model["targets"][2]["minimum_rows"], 2995);
}

TEST(HtmlHistogram, PutsEachRowInTheBinThatHoldsItsScore) {
  const Json model =
      PageModelOf(EvaluationOf(OneScoreRows({1, 1, 0, 1, 0}, {1, .5, .52, .49, .02})));
  std::vector<double> positives(20);
  std::vector<double> negatives(20);
  positives[19] = positives[10] = positives[9] = 1;
  negatives[10] = negatives[0] = 1;
  EXPECT_EQ(model["histogram"]["positives"], Json(positives));
  EXPECT_EQ(model["histogram"]["negatives"], Json(negatives));
}

TEST(HtmlPage, LeavesNoMarkupInItsData) {
  const std::string name = "</script><!--<script>";
  Predictions rows = OneScoreRows({1, 0}, {0.2, 0.7});
  rows.schema.classes = {"caf\xe9", name};
  rows.source = name;
  const std::string data = DataTextOf(ToHtml(EvaluationOf(rows), {.title = name}));
  EXPECT_EQ(data.find('<'), std::string::npos);
  EXPECT_EQ(Json::parse(data)["title"], name);
  EXPECT_EQ(Json::parse(data)["models"][0]["evaluation"]["classes"],
            Json::array({"caf\uFFFD", name}));
}

TEST(HtmlPage, CarriesTheChartLibrarysLicence) {
  EXPECT_NE(kPageBeforeData.find("Chart.js Contributors"), std::string::npos);
  EXPECT_NE(kPageBeforeData.find("Permission is hereby granted"), std::string::npos);
}

TEST(HtmlConfusion, ListsTheWorstPairsOfManyClasses) {
  Predictions rows = {.schema = {.layout = Layout::kNoScores},
                      .labels = {0, 0, 0, 3, 7, 7},
                      .predictions = {0, 0, 0, 4, 20, 20}};
  for (int name = 0; name < 21; ++name) rows.schema.classes.push_back(std::to_string(name));
  EXPECT_EQ(PageModelOf(EvaluationOf(rows))["confusion"],
            Json::parse(R"({"whole": false, "cells": [[7, 20, 2], [3, 4, 1]]})"));
}

TEST(HtmlPictures, KeepSmallImagesAndAverageLargeOnes) {
  const metrics::Evaluation two_mistakes = EvaluationOf(OneScoreRows({1, 0}, {0.2, 0.7}));
  GreyImage wide = {97, 1, std::vector<uint8_t>(97, 0)};
  wide.pixels[1] = 0x20;
  wide.pixels[96] = 0xff;
  const Json images =
      PageModelOf(two_mistakes, {.mistake_images = {{2, 1, {0x0a, 0xff}}, wide}})["images"];
  EXPECT_EQ(images[0], Json::parse(R"({"width": 2, "height": 1, "grey": "0aff"})"));
  EXPECT_EQ(images[1]["width"], 49);
  EXPECT_EQ(images[1]["grey"], "10" + std::string(94, '0') + "ff");
}

TEST(HtmlPictures, MustMatchTheMistakesAndTheirOwnSize) {
  const metrics::Evaluation one_mistake = EvaluationOf(OneScoreRows({1}, {0.2}));
  const GreyImage dot = {1, 1, {0}};
  EXPECT_THROW(ToHtml(one_mistake, {.mistake_images = {dot, dot}}), Error);
  EXPECT_THROW(ToHtml(one_mistake, {.mistake_images = {{2, 2, {0, 0, 0}}}}), Error);
  EXPECT_THROW(ToHtml(one_mistake, {.mistake_images = {{}}}), Error);
}

TEST(SpreadPoints, SpendsItsWholeBudgetFromFirstToLast) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<double> progress = {0};
    for (size_t more = random.Below(40); more > 0; --more) {
      progress.push_back(progress.back() + std::pow(random.Below(4), 6));  // Flats and jumps.
    }
    const size_t most = 2 + random.Below(40);
    const auto points = SpreadPoints(progress.size(), most, [&](size_t i) { return progress[i]; });
    ASSERT_EQ(points.size(), std::min(most, progress.size()));
    EXPECT_EQ(points.front(), 0);
    EXPECT_EQ(points.back(), progress.size() - 1);
    EXPECT_EQ(std::ranges::adjacent_find(points, std::greater_equal()), points.end());
  }
  EXPECT_THAT(SpreadPoints(101, 5, [](size_t i) { return i * i; }),
              ElementsAre(0, 50, 71, 87, 100));
}

}  // namespace
}  // namespace neural::report
