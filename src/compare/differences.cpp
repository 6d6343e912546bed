#include "compare/differences.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "certify/sample/held_rows.h"
#include "core/score_type.h"

namespace neural::metrics {
namespace {

std::string RateName(std::string_view rate, double threshold) {
  return fmt::format("{}@{}", rate, threshold);
}

void TestRatesAt(const PairedRows& rows, double threshold, std::vector<Difference>& differences) {
  const std::array cuts = {RoundTo(rows.score_types[0], threshold),
                           RoundTo(rows.score_types[1], threshold)};
  const auto test = [&](std::string_view rate, const auto& role_of) {
    const auto role = [&](size_t model, size_t row) {
      const RowVerdicts& own = rows.models[model];
      return role_of(own.scores[row] >= cuts[model], own.positive[row] != 0);
    };
    RateTally tally(rows);
    for (size_t row = 0; row < rows.size(); ++row) tally.Add(row, role(0, row), role(1, row));
    tally.Test(RateName(rate, threshold), differences);
  };
  test("precision", [](bool accepted, bool positive) { return RoleOf(accepted, positive); });
  test("recall", [](bool accepted, bool positive) { return RoleOf(positive, accepted); });
  test("coverage", [](bool accepted, bool /*positive*/) { return RoleOf(true, accepted); });
}

void TestAreas(const PairedRows& rows, bool resample, std::vector<Difference>& differences,
               ThreadPool& pool, const Progress& progress) {
  std::array<std::vector<RankedRow>, 2> ranked;
  pool.ParallelFor(
      2, [&](size_t i) { ranked[i] = RankRows(rows.models[i].ranks, rows.models[i].positive); });
  AreaTests tests;
  Significance by_delong;
  if (resample) tests = PairedBootstrap(ranked[0], ranked[1], pool, progress);
  pool.ParallelFor(2, [&](size_t task) {
    if (task == 0 && !resample) tests = PairedInfluence(ranked[0], ranked[1]);
    if (task == 1 && rows.same_positives) by_delong = DeLong(ranked[0], ranked[1]);
  });
  const PairedTest test = resample ? PairedTest::kBootstrap : PairedTest::kInfluence;
  RecordTest("average_precision", test, tests.average_precision, differences);
  RecordTest("roc_auc", rows.same_positives ? PairedTest::kDeLong : test,
             rows.same_positives ? by_delong : tests.roc_auc, differences);
  RecordTest("aurc", test, tests.aurc, differences);
  RecordTest("augrc", test, tests.augrc, differences);
  for (const Groups& groups : rows.groups) {
    const AreaTests grouped = AreasByGroups(ranked[0], ranked[1], groups);
    WidenTest("average_precision", grouped.average_precision, differences);
    WidenTest("roc_auc", grouped.roc_auc, differences);
    WidenTest("aurc", grouped.aurc, differences);
    WidenTest("augrc", grouped.augrc, differences);
  }
}

}  // namespace

PairedRows PairedRows::Subset(std::span<const size_t> rows) const {
  PairedRows subset = {{}, score_types, same_positives};
  for (size_t i = 0; i < models.size(); ++i) {
    subset.models[i].scores = ValuesAt(models[i].scores, rows);
    subset.models[i].ranks = ValuesAt(models[i].ranks, rows);
    subset.models[i].positive = ValuesAt(models[i].positive, rows);
    subset.models[i].correct = ValuesAt(models[i].correct, rows);
  }
  for (const Groups& of_key : groups) subset.groups.push_back(ValuesAt(of_key, rows));
  return subset;
}

std::vector<Difference> WithoutUndefined(std::vector<Difference> differences) {
  std::erase_if(differences,
                [](const Difference& one) { return std::isnan(one.a) && std::isnan(one.b); });
  return differences;
}

void AddRatesAt(const ThresholdFigures& a, const ThresholdFigures& b,
                std::vector<Difference>& differences) {
  const auto add = [&](std::string_view name, double (WeightedOutcomes::*rate)() const) {
    differences.push_back(
        {RateName(name, a.threshold), true, (a.outcomes.*rate)(), (b.outcomes.*rate)()});
  };
  add("precision", &WeightedOutcomes::precision);
  add("recall", &WeightedOutcomes::recall);
  add("coverage", &WeightedOutcomes::coverage);
}

void RecordTest(std::string_view metric, PairedTest test, const Significance& significance,
                std::vector<Difference>& differences) {
  const auto found = std::ranges::find(differences, metric, &Difference::metric);
  if (found == differences.end() || std::isnan(found->difference())) return;
  found->test = test;
  found->interval = significance.interval;
  found->p_value = significance.p_value;
}

void WidenTest(std::string_view metric, const Significance& by_groups,
               std::vector<Difference>& differences) {
  const auto found = std::ranges::find(differences, metric, &Difference::metric);
  if (found == differences.end() || std::isnan(found->p_value)) return;
  Significance both;
  if (!std::isnan(by_groups.p_value)) {
    both = {{std::min(found->interval.lower, by_groups.interval.lower),
             std::max(found->interval.upper, by_groups.interval.upper)},
            std::max(found->p_value, by_groups.p_value)};
  }
  RecordTest(metric, PairedTest::kGroups, both, differences);
}

void RateTally::Test(std::string_view metric, std::vector<Difference>& differences) const {
  const int64_t of_one_alone = cells_[kOutside][kMiss] + cells_[kOutside][kHit] +
                               cells_[kMiss][kOutside] + cells_[kHit][kOutside];
  if (of_one_alone > 0) {
    RecordTest(metric, PairedTest::kInfluence, RateDifference(cells_), differences);
  } else {
    const int64_t only_a = cells_[kHit][kMiss];
    const int64_t only_b = cells_[kMiss][kHit];
    const int64_t rows = only_a + only_b + cells_[kHit][kHit] + cells_[kMiss][kMiss];
    RecordTest(metric, PairedTest::kMcNemar, McNemar(only_a, only_b, rows), differences);
  }
  for (const Groups& groups : groups_) WidenTest(metric, RateByGroups(rows_, groups), differences);
}

RateTally CountRightAnswers(const PairedRows& rows) {
  RateTally tally(rows);
  const auto& [a, b] = rows.models;
  for (size_t row = 0; row < a.correct.size(); ++row) {
    tally.Add(row, RoleOf(true, a.correct[row] != 0), RoleOf(true, b.correct[row] != 0));
  }
  return tally;
}

void TestDifferences(const PairedRows& rows, std::span<const double> thresholds, bool resample,
                     std::vector<Difference>& differences, ThreadPool& pool,
                     const Progress& progress) {
  const auto& [a, b] = rows.models;
  if (!a.correct.empty() && !b.correct.empty()) {
    const RateTally tally = CountRightAnswers(rows);
    for (const char* metric : {"accuracy", "subset_accuracy"}) tally.Test(metric, differences);
  }
  if (a.ranks.empty() || b.ranks.empty()) return;
  for (const double threshold : thresholds) TestRatesAt(rows, threshold, differences);
  TestAreas(rows, resample, differences, pool, progress);
}

}  // namespace neural::metrics
