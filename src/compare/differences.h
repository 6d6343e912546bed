#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "compare/grouped_tests.h"
#include "compare/paired_tests.h"
#include "measure/rows/row_verdicts.h"
#include "neural/metrics/comparison.h"

// Lists of two models' figures, and the tests that are attached to them.

namespace neural::metrics {

// Resampling takes time in step with the rows, and beyond this gains nothing on PairedInfluence.
inline constexpr size_t kMostBootstrapRows = 25'000;

// Both models' verdicts on the same unweighted rows.
struct PairedRows {
  std::array<RowVerdicts, 2> models;
  std::array<ScoreType, 2> score_types{};
  bool same_positives = false;  // In the top1 view each has its own: its right answers.
  std::vector<Groups> groups;   // For each key.

  size_t size() const { return models[0].positive.size(); }
  PairedRows Subset(std::span<const size_t> rows) const;
};

// Leaves out the figures that neither model has.
std::vector<Difference> WithoutUndefined(std::vector<Difference> differences);

// Precision, recall and coverage, named like "recall@0.15".
void AddRatesAt(const ThresholdFigures& a, const ThresholdFigures& b,
                std::vector<Difference>& differences);

// Attaches a test to the named figure, if both models have that.
void RecordTest(std::string_view metric, PairedTest test, const Significance& significance,
                std::vector<Difference>& differences);

// Where rows are in groups, a difference must show among the rows and among the groups. This widens
// the named figure's test to that of the groups, if it has one.
void WidenTest(std::string_view metric, const Significance& by_groups,
               std::vector<Difference>& differences);

// Counts what each row adds to one rate of both models.
class RateTally {
 public:
  explicit RateTally(const PairedRows& rows) : groups_(rows.groups) {}

  void Add(size_t row, RateRole a, RateRole b) {
    ++cells_[a][b];
    if (!groups_.empty()) rows_.push_back({row, a, b});
  }
  const RateCells& cells() const { return cells_; }

  // McNemar's test where both rates are of the same rows, else RateDifference.
  void Test(std::string_view metric, std::vector<Difference>& differences) const;

 private:
  std::span<const Groups> groups_;
  RateCells cells_{};
  std::vector<RateRow> rows_;  // Only where there are groups.
};

// The rows by who answers them rightly. Both models must have answers.
RateTally CountRightAnswers(const PairedRows& rows);

// Tests the accuracy, the areas and the rates at `thresholds`, as far as they are listed.
void TestDifferences(const PairedRows& rows, std::span<const double> thresholds, bool resample,
                     std::vector<Difference>& differences, ThreadPool& pool,
                     const Progress& progress = {});

}  // namespace neural::metrics
