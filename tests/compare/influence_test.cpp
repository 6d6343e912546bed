#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "compare/paired_tests.h"
#include "measure/slices/widest_gap.h"
#include "neural/core/random.h"
#include "support/normal.h"
#include "support/one_score.h"

namespace neural::metrics {
namespace {

Influence AreasOfCopies(const Predictions& rows, size_t copies, size_t odd_row, size_t odd_copies) {
  Predictions many = testing::OneScoreRows({}, {});
  many.schema.score_kind = ScoreKind::kRaw;
  for (size_t row = 0; row < rows.labels.size(); ++row) {
    many.labels.insert(many.labels.end(), row == odd_row ? odd_copies : copies, rows.labels[row]);
    many.scores.resize(many.labels.size(), rows.scores[row]);
  }
  const Evaluation found = testing::EvaluationOf(many);
  return {found.areas.average_precision, found.areas.roc_auc, found.aurc, found.augrc};
}

// With many copies of each row, one copy more or less is a small step in its weight.
TEST(Influence, IsTheChangeThatOneMoreCopyOfARowMakes) {
  constexpr size_t kCopies = 300;
  const Predictions rows =
      testing::OneScoreRows({1, 0, 1, 1, 0, 0, 1, 0}, {9, 7, 7, 5, 4, 4, 2, 1});
  std::vector<double> scores;
  std::vector<uint8_t> positive;
  for (size_t row = 0; row < rows.labels.size(); ++row) {
    scores.insert(scores.end(), kCopies, rows.scores[row]);
    positive.resize(scores.size(), static_cast<uint8_t>(rows.labels[row]));
  }
  std::vector<Influence> found(scores.size());
  const Influence areas = AddInfluences(RankRows(scores, positive), 1, found);
  for (size_t row = 0; row < rows.labels.size(); ++row) {
    const Influence more = AreasOfCopies(rows, kCopies, row, kCopies + 1);
    const Influence fewer = AreasOfCopies(rows, kCopies, row, kCopies - 1);
    for (size_t area = 0; area < areas.size(); ++area) {
      EXPECT_NEAR(areas[area], (more[area] + fewer[area]) / 2, 1e-6);
      EXPECT_NEAR(kCopies * found[row * kCopies][area], kCopies * (more[area] - fewer[area]) / 2,
                  2e-3)
          << "row " << row << ", area " << area;
    }
  }
}

TEST(Influence, GivesAboutTheBootstrapsIntervals) {
  Random random(4);
  std::vector<double> a;
  std::vector<double> b;
  std::vector<uint8_t> positive;
  for (int row = 0; row < 3000; ++row) {
    positive.push_back(random.Uniform() < 0.4 ? 1 : 0);
    a.push_back(testing::Normal(random) + positive.back());
    b.push_back(std::round(3 * (a.back() + 0.5 * testing::Normal(random))));
  }
  ThreadPool pool(1);
  const AreaTests drawn = PairedBootstrap(RankRows(a, positive), RankRows(b, positive), pool);
  const AreaTests found = PairedInfluence(RankRows(a, positive), RankRows(b, positive));
  for (const auto area :
       {&AreaTests::average_precision, &AreaTests::roc_auc, &AreaTests::aurc, &AreaTests::augrc}) {
    const Interval expected = (drawn.*area).interval;
    const double slack = 0.08 * (expected.upper - expected.lower);
    EXPECT_NEAR((found.*area).interval.lower, expected.lower, slack);
    EXPECT_NEAR((found.*area).interval.upper, expected.upper, slack);
  }
  const AreaTests same = PairedInfluence(RankRows(a, positive), RankRows(a, positive));
  EXPECT_EQ(same.aurc.p_value, 1);
}

TEST(RankRows, OrdersScoresThatDifferOnlyInTheirLastBits) {
  const double next = std::nextafter(0.5, 1.0);
  const std::vector<double> ranks = {0.5, next, -0.0, 0.5, 0.0, std::nextafter(next, 1.0)};
  std::vector<double> falling;
  std::vector<bool> ends;
  for (const RankedRow& row : RankRows(ranks, std::vector<uint8_t>(6))) {
    falling.push_back(ranks[row.row]);
    ends.push_back(row.ends_tie);
  }
  EXPECT_EQ(falling, (std::vector{ranks[5], next, 0.5, 0.5, 0.0, 0.0}));
  EXPECT_EQ(ends, (std::vector{true, true, false, true, false, true}));
}

// A accepts a row with chance 0.3 and is then right 80% of the time; B, 0.2 and 90%.
TEST(RateDifference, CoversTheTrueDifferenceOfTwoPrecisions) {
  Random random(2);
  int covered = 0;
  for (int sample = 0; sample < 1000; ++sample) {
    RateCells cells{};
    for (int row = 0; row < 300; ++row) {
      const double place = random.Uniform();
      const double luck = random.Uniform();
      ++cells[RoleOf(place < 0.3, luck < 0.8)][RoleOf(place > 0.15 && place < 0.35, luck < 0.9)];
    }
    const Interval found = RateDifference(cells).interval;
    covered += found.lower <= -0.1 && -0.1 <= found.upper ? 1 : 0;
  }
  EXPECT_NEAR(covered, 955, 22);
}

TEST(WidestGap, DoesNotMistakeTheLuckOfManySlicesForAGap) {
  Random random(3);
  int alarms = 0;
  for (int sample = 0; sample < 100; ++sample) {
    std::vector<Share> shares(30, {0, 50});
    for (Share& share : shares) {
      for (int row = 0; row < 50; ++row) share.part += random.Uniform() < 0.8 ? 1 : 0;
    }
    const SliceGap found = *WidestGap(shares, false);
    EXPECT_GT(found.gap, 0.1);
    alarms += found.interval.lower > 0 ? 1 : 0;
  }
  EXPECT_LE(alarms, 5);
}

}  // namespace
}  // namespace neural::metrics
