#include "certify/labelling/ladder.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "neural/core/random.h"

namespace neural::metrics {
namespace {

using ::testing::ElementsAre;

// Rows i = 1..10000, each with a score that follows from u = 7919 i % 10007.
struct WorkedPool {
  static int U(size_t i) { return static_cast<int>(7919 * i % 10007); }
  std::function<double(int)> score_of = [](int u) { return u / 10007.0; };
  std::function<bool(size_t)> is_wrong = [](size_t i) {
    return i % 97 == 0 || (U(i) < 4000 && i % 4 == 0);
  };
  bool raw = false;

  Ladder Start() const {
    std::vector<double> scores;
    for (size_t i = 1; i <= 10000; ++i) scores.push_back(score_of(U(i)));
    return Ladder(scores, {.precision = 0.95, .scores_are_raw = raw});
  }
  Known Truth(size_t i) const { return is_wrong(i) ? Known::kWrong : Known::kRight; }
};

// As u, or 0 for none.
double CertifiedU(Ladder& ladder, double scale = 10007) {
  return std::round(ladder.Certified().value_or(Rung()).score * scale);
}

struct WorkedRun {
  size_t rungs;
  std::vector<std::pair<size_t, double>> starts;
  std::vector<double> thresholds;  // After batches 1 to 5, and 10.
  std::vector<size_t> sums;        // Of i in batches 1 to 3, and 10.
};

void ExpectRun(const WorkedPool& pool, const WorkedRun& expected, double scale = 10007) {
  Ladder ladder = pool.Start();
  WorkedRun run{ladder.rungs().size()};
  for (size_t rung = 0; rung < run.rungs; ++rung) {
    const double share = std::round(8 * ladder.rungs()[rung].fresh_risk / 0.05) / 8;
    if (share > 0) run.starts.emplace_back(rung + 1, share);
  }
  for (int batch = 1; batch <= 10; ++batch) {
    size_t sum = 0;
    for (const size_t place : ladder.Next(100)) {
      sum += place + 1;
      ladder.Set(place, pool.Truth(place + 1));
    }
    if (batch <= 5 || batch == 10) run.thresholds.push_back(CertifiedU(ladder, scale));
    if (batch <= 3 || batch == 10) run.sums.push_back(sum);
  }
  EXPECT_EQ(run.rungs, expected.rungs);
  EXPECT_EQ(run.starts, expected.starts);
  EXPECT_EQ(run.thresholds, expected.thresholds);
  EXPECT_EQ(run.sums, expected.sums);
}

TEST(Ladder, HasTheWorkedEvidence) {
  EXPECT_NEAR(EvidenceOfPrecision(500, 0, 0.99), 24.0984743, 1e-6);
  EXPECT_NEAR(EvidenceOfPrecision(2000, 10, 0.99), 10.5270300, 1e-6);
  EXPECT_NEAR(EvidenceOfPrecision(100, 1, 0.9), 333.390877, 1e-5);
  EXPECT_NEAR(EvidenceOfPrecision(50, 10, 0.9), 0.0810580061, 1e-9);
}

TEST(Ladder, AsksForTheWorkedRows) {
  ExpectRun({}, {266,
                 {{1, 0.25}, {74, 0.5}, {116, 0.25}},
                 {0, 0, 6082, 5225, 3734, 3282},
                 {19557, 46551, 51136, 135752}});
  ExpectRun({.raw = true}, {266,
                            {{1, 0.125}, {23, 0.125}, {116, 0.5}, {166, 0.25}},
                            {0, 0, 3984, 3840, 3686, 3282},
                            {9915, 29916, 20007, 134421}});
  ExpectRun(
      {.score_of = [](int u) { return std::floor(u / 1001.0) / 10; }},
      {10, {{1, 0.25}, {2, 0.5}, {3, 0.25}}, {0, 0, 6, 4, 4, 4}, {16462, 36275, 36840, 126415}},
      10);
  ExpectRun({.is_wrong = [](size_t i) { return WorkedPool::U(i) < 9300 && i % 2 == 0; }},
            {266,
             {{1, 0.25}, {74, 0.5}, {116, 0.25}},
             {0, 0, 9295, 9276, 9276, 9257},
             {19557, 168355, 160996, 78445}});
}

TEST(Ladder, CountsOpenAndSkippedRowsAsWrong) {
  const WorkedPool pool;
  Ladder ladder = pool.Start();
  // One ladder serves all cases, so answers are also taken back.
  const auto after = [&](const std::function<Known(size_t)>& known) {
    for (size_t i = 1; i <= 10000; ++i) ladder.Set(i - 1, known(i));
    std::vector<double> result = {CertifiedU(ladder)};
    for (const size_t place : ladder.Next(3)) result.push_back(place + 1.0);
    return result;
  };
  const auto first_rows = [&](size_t i) { return i <= 2000 ? pool.Truth(i) : Known::kOpen; };
  const auto but_each_50th = [&](Known known) {
    return [=](size_t i) { return i <= 2000 && i % 50 == 0 ? known : first_rows(i); };
  };
  EXPECT_THAT(after([](size_t) { return Known::kOpen; }), ElementsAre(0, 1, 5, 6));
  EXPECT_THAT(after(first_rows), ElementsAre(3282, 2001, 2004, 2005));
  EXPECT_THAT(after(but_each_50th(Known::kOpen)), ElementsAre(0, 250, 350, 600));
  EXPECT_THAT(after(but_each_50th(Known::kWrong)), ElementsAre(0, 2004, 2009, 2013));
  EXPECT_THAT(after([&](size_t i) { return pool.Truth(i); }), ElementsAre(3128));
  EXPECT_THAT(after([&](size_t i) { return pool.is_wrong(i) ? Known::kOpen : Known::kRight; }),
              ElementsAre(3128, 8, 32, 56));
}

TEST(Ladder, GivesOtherRowsWhileSomeAreBeingLabelled) {
  Ladder ladder = WorkedPool().Start();
  const std::vector<size_t> first = ladder.Next(2);
  EXPECT_THAT(ladder.Next(1, first), ElementsAre(5));
  EXPECT_EQ(ladder.Next(2), first);
}

// No stopper does worse than one who labels the whole pool and takes any rung that was certified.
TEST(Ladder, TheWorstStopperMissesAtMostOneRunInTwenty) {
  constexpr int kRuns = 400;
  const auto certified_runs = [](double true_precision) {
    int certified = 0;
    for (int run = 0; run < kRuns; ++run) {
      Random random(run, 1);
      std::vector<double> scores(3000);
      for (double& score : scores) score = random.Uniform();
      Ladder ladder(scores, {.precision = 0.9});
      for (size_t place = 0; place < scores.size(); ++place) {
        ladder.Set(place, random.Uniform() < true_precision ? Known::kRight : Known::kWrong);
      }
      certified += static_cast<int>(ladder.Certified().has_value());
    }
    return certified;
  };
  EXPECT_LE(certified_runs(0.8999), 0.05 * kRuns + 2 * std::sqrt(0.05 * 0.95 * kRuns));
  EXPECT_GT(certified_runs(0.95), 0.95 * kRuns);
}

}  // namespace
}  // namespace neural::metrics
