#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "neural/core/progress.h"
#include "neural/metrics/evaluator.h"
#include "neural/metrics/threshold.h"

namespace neural::metrics {

struct ComparisonOptions {
  EvaluationOptions evaluation;
  double precision = 0.99;  // At which to ask how many rows each model accepts.
  // Where to compare precision, recall and coverage too, as figures named like "recall@0.15".
  std::vector<double> thresholds;
  // Rows that share a value of this kept column are one draw. Without it, so are those that share
  // an owner, unless the rows are `independent`.
  std::optional<std::string> group;
  bool independent = false;
};

enum class PairedTest { kNone, kMcNemar, kDeLong, kBootstrap, kInfluence, kGroups };

// Which of two models a test, or all the tests together, find better.
enum class Better { kUntested, kUnclear, kA, kB, kMixed };

// One figure of both models.
struct Difference {
  std::string metric;  // Its key in the JSON of an evaluation, such as "roc_auc" or "macro.f1".
  bool higher_is_better = true;
  double a = kUndefined;
  double b = kUndefined;

  PairedTest test = PairedTest::kNone;
  Interval interval;            // 95%, of difference().
  double p_value = kUndefined;  // Two-sided, and not adjusted for the number of figures.

  double difference() const { return a - b; }
  Better better() const;  // Names a model where the p-value is under 0.05.
};

struct ComparedModel {
  std::string name;  // The source of its predictions.
  Evaluation evaluation;
  // Rows that it answers rightly and the other wrongly. Unset with weights, and unless accuracies
  // are compared.
  std::optional<int64_t> only_right;

  // Its threshold for the comparison's precision: read off the curve, and guaranteed at level 0.95.
  // Neither is there without scores, nor the second with weights.
  std::optional<ThresholdChoice> empirical;
  std::optional<ThresholdChoice> guaranteed;
};

// Both models on the rows of one slice, or on one class against the rest.
struct ComparedPart {
  std::string name;
  double rows = 0;
  std::vector<Difference> differences;
};

// On how many slices, or classes, each model is better in one figure.
struct PartWins {
  std::string metric;  // Empty where such parts are not compared.
  int64_t tested = 0;
  int64_t a = 0;
  int64_t b = 0;
};

struct ComparisonVerdict {
  Better better = Better::kUntested;
  std::vector<std::string> metrics;  // The tested figures that it rests on.
  PartWins slices;
  PartWins classes;
};

struct Comparison {
  ComparedModel a;
  ComparedModel b;
  double precision = kUndefined;
  std::vector<Difference> differences;  // Those that either has, unless their meanings differ.
  std::vector<std::string> warnings;    // What was left out or could not be checked, and why.
  std::vector<ComparedPart> slices;     // By the slices of A.
  std::vector<ComparedPart> per_class;  // The classes that both name, in the order of A.
  std::vector<RowKey> keys;             // The groups that the tests also take as one draw each.
  ComparisonVerdict verdict;
};

// Measures two models on the same rows, in one view, and tests their differences row by row. The
// result does not depend on the number of threads. Classes are matched by name. Throws Error,
// naming the first line that differs, unless both have the same labels in the same order.
Comparison Compare(const PredictionBatch& a, const PredictionBatch& b,
                   const ComparisonOptions& options, ThreadPool& pool,
                   const Progress& progress = {});

}  // namespace neural::metrics
