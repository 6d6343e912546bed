#include "neural/report/svg.h"

#include <gmock/gmock.h>

#include "support/error_message.h"
#include "support/one_score.h"

namespace neural::report {
namespace {

using ::neural::testing::EvaluationOf;
using ::neural::testing::FailsSaying;
using ::neural::testing::OneScoreRows;
using ::testing::HasSubstr;
using ::testing::Not;

// Recall runs from x = 76 to 610, and here precision from 100% at y = 78 to 50% at y = 322. The
// points (recall, precision) are (1/2, 1), (1/2, 1/2), (1, 2/3) and (1, 1/2).
TEST(Svg, DrawsTheCurveInStepsWithItsThresholds) {
  const Predictions rows = OneScoreRows({1, 0, 1, 0}, {0.9, 0.8, 0.6, 0.2});
  const std::string svg = ToSvg(EvaluationOf(rows, {.thresholds = {0.5, 0.55, 0.95}}));
  EXPECT_THAT(svg, HasSubstr(R"(d="M76 78.0V78.0H343.0V322.0H343.0V240.7H610.0V322.0H610.0")"));
  EXPECT_THAT(svg, HasSubstr(R"(cx="610.0" cy="240.7")"));
  EXPECT_THAT(svg, HasSubstr(">0.5</text>"));
  EXPECT_THAT(svg, Not(HasSubstr(">0.55</text>"))) << "it would cover 0.5";
  EXPECT_THAT(svg, Not(HasSubstr(">0.95</text>"))) << "it accepts no row";
  EXPECT_THAT(svg, HasSubstr(R"(Average precision 0.8333 on 4 rows, class "yes".)"));
}

TEST(Svg, GivesAFlawlessModelAnAxisOfSomeHeight) {
  const std::string svg = ToSvg(EvaluationOf(OneScoreRows({1}, {0.9})));
  EXPECT_THAT(svg, HasSubstr(">99.8%</text>"));
  EXPECT_THAT(svg, Not(HasSubstr("nan")));
}

TEST(Svg, KeepsANameAsText) {
  Predictions rows = OneScoreRows({1, 0}, {0.9, 0.1});
  rows.schema.classes[1] = "<b>&\x01\xff\uFFFF";
  EXPECT_THAT(ToSvg(EvaluationOf(rows)), HasSubstr("&#60;b&#62;&#38;\\x01\\xff\uFFFD"));
}

TEST(Svg, SaysWhyThereIsNoCurve) {
  const Predictions answers = {
      .schema = {.layout = Layout::kNoScores, .classes = {"a"}}, .labels = {0}, .predictions = {0}};
  EXPECT_TRUE(FailsSaying("no scores", [&] { ToSvg(EvaluationOf(answers)); }));
  EXPECT_TRUE(FailsSaying("no row has the label \"yes\"",
                          [] { ToSvg(EvaluationOf(OneScoreRows({0}, {0.3}))); }));
}

}  // namespace
}  // namespace neural::report
