#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "compare/grouped_tests.h"
#include "compare/verdict.h"
#include "neural/core/random.h"

namespace neural::metrics {
namespace {

// Twenty rows a document. A model finds a tenth of the documents hard, and errs on most of their
// rows.
Predictions AnswersOnDocuments(Random& random, int documents) {
  Predictions rows{.schema = {Layout::kCorrectness}};
  TextColumn& owners = rows.kept.emplace_back("doc_id");
  for (int document = 0; document < documents; ++document) {
    const double accuracy = random.Uniform() < 0.1 ? 0.3 : 0.95;
    for (int row = 0; row < 20; ++row) {
      rows.labels.push_back(random.Uniform() < accuracy ? 1 : 0);
      owners.Add(std::to_string(document));
    }
  }
  return rows;
}

TEST(GroupedTests, FindOneOfTwoEqualModelsBetterNoMoreOftenThanByChance) {
  constexpr int kPairs = 300;
  ThreadPool pool(1);
  int by_groups = 0;
  int by_rows = 0;
  for (int pair = 0; pair < kPairs; ++pair) {
    Random random(pair);
    const Predictions a = AnswersOnDocuments(random, 50);
    const Predictions b = AnswersOnDocuments(random, 50);
    const auto names_one = [&](bool independent) {
      const Comparison both = Compare(a.Batch(), b.Batch(), {.independent = independent}, pool);
      return both.verdict.better == Better::kUnclear ? 0 : 1;
    };
    by_groups += names_one(false);
    by_rows += names_one(true);
  }
  EXPECT_LE(by_groups, kPairs * 0.05 + 2 * std::sqrt(kPairs * 0.05));
  EXPECT_GT(by_rows, kPairs * 0.3);
}

// Groups of two rows, in which A leads by 2, 0, 1 and 1. The mean lead of a row is 0.5, so the
// groups' influences are 1/8, -1/8, 0 and 0: a variance of 4/3 * 2/64, with two degrees of freedom.
TEST(GroupedTests, GiveTheIntervalThatIsWorkedOutByHand) {
  std::vector<RateRow> rows;
  for (const bool a_leads : {true, true, false, false, true, false, false, true}) {
    rows.push_back({rows.size(), kHit, a_leads ? kMiss : kHit});
  }
  const Significance found = RateByGroups(rows, {11, 11, 12, 12, 13, 13, 14, 14});
  EXPECT_NEAR(found.interval.lower, 0.5 - 4.302653 * std::sqrt(1 / 24.0), 1e-6);
  EXPECT_TRUE(std::isnan(RateByGroups(rows, Groups(8, 11)).p_value));
}

TEST(Verdict, RestsOnAccuracyAndAurcInTheTop1View) {
  const auto verdict = [](double p_of_accuracy, double p_of_aurc) {
    Comparison both;
    both.differences = {{"accuracy", true, 0.9, 0.8, PairedTest::kMcNemar, {}, p_of_accuracy},
                        {"aurc", false, 0.2, 0.1, PairedTest::kBootstrap, {}, p_of_aurc},
                        {"roc_auc", true, 0.5, 0.9, PairedTest::kBootstrap, {}, 0.001}};
    return VerdictOf(both).better;
  };
  EXPECT_EQ(verdict(0.01, 0.5), Better::kA);
  EXPECT_EQ(verdict(0.5, 0.01), Better::kB);
  EXPECT_EQ(verdict(0.01, 0.01), Better::kMixed);
  EXPECT_EQ(verdict(0.5, 0.5), Better::kUnclear);
  EXPECT_EQ(verdict(kUndefined, kUndefined), Better::kUntested);
}

}  // namespace
}  // namespace neural::metrics
