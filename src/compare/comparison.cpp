#include "neural/metrics/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "compare/compared_parts.h"
#include "compare/compared_tags.h"
#include "compare/differences.h"
#include "compare/same_rows.h"
#include "measure/rows/batch_checks.h"
#include "measure/rows/row_verdicts.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

// The options under which both are measured in one view. Left to themselves, a file with one score
// would take the class view and a file with a score a class the top1 view.
EvaluationOptions OptionsForOneView(const PredictionSchema& a, const PredictionSchema& b,
                                    EvaluationOptions options) {
  const bool first_has_one = a.layout == Layout::kOneScore;
  const PredictionSchema& one = first_has_one ? a : b;
  const PredictionSchema& other = first_has_one ? b : a;
  if (options.positive || options.view == View::kTop1 || one.layout != Layout::kOneScore) {
    return options;
  }
  if (other.layout == Layout::kOneScore || other.layout == Layout::kScorePerClass) {
    options.positive = one.classes.at(one.scored_class);
  } else if (other.layout != Layout::kNoScores && !options.view) {
    options.view = View::kTop1;
  }
  return options;
}

void ChooseThresholdsOf(ComparedModel& model, double precision) {
  if (!model.evaluation.has_scores()) return;
  model.empirical = ChooseThreshold(model.evaluation, {.value = precision, .empirical = true});
  if (!model.evaluation.weighted_rows) {
    model.guaranteed = ChooseThreshold(model.evaluation, {.value = precision, .advise = false});
  }
}

std::vector<Difference> ListDifferences(const Evaluation& a, const Evaluation& b) {
  return WithoutUndefined(
      {{"accuracy", true, a.accuracy, b.accuracy},
       {"average_precision", true, a.areas.average_precision, b.areas.average_precision},
       {"roc_auc", true, a.areas.roc_auc, b.areas.roc_auc},
       {"aurc", false, a.aurc, b.aurc},
       {"augrc", false, a.augrc, b.augrc},
       {"balanced_accuracy", true, a.balanced_accuracy, b.balanced_accuracy},
       {"macro.f1", true, a.macro.f1, b.macro.f1},
       {"mcc", true, a.mcc, b.mcc},
       {"log_loss", false, a.log_loss, b.log_loss},
       {"brier", false, a.brier, b.brier},
       {"ece", false, a.ece, b.ece}});
}

// Leaves out the figures that mean one thing for A and another for B.
void DropUnlikeFigures(const PredictionSchema& a, const PredictionSchema& b,
                       Comparison& comparison) {
  if (const std::string* shared = OnlySharedClass(a, b)) {
    constexpr std::array<std::string_view, 4> kOfTheView = {"average_precision", "roc_auc", "aurc",
                                                            "augrc"};
    std::erase_if(comparison.differences, [&](const Difference& one) {
      return std::ranges::count(kOfTheView, one.metric) == 0;
    });
    comparison.warnings.push_back(
        "One model tells only " + Quoted(*shared) +
        " from the rest, so accuracy and the other figures over all classes are not compared.");
  } else if (a.layout != b.layout &&
             !std::isnan(comparison.a.evaluation.brier - comparison.b.evaluation.brier)) {
    std::erase_if(comparison.differences,
                  [](const Difference& one) { return one.metric == "brier"; });
    comparison.warnings.emplace_back(
        "Brier scores are not compared: that of one score runs to 1, and that of a score a class "
        "to 2.");
  }
}

// Both are measured on the slices of A, so B need not have the column.
PredictionBatch WithSlicesOf(const PredictionBatch& a, PredictionBatch b,
                             PredictionSchema& schema) {
  if (a.slices.empty()) return b;
  schema = *b.schema;
  schema.slice_names = a.schema->slice_names;
  schema.slice_columns = a.schema->slice_columns;
  b.schema = &schema;
  b.slices = a.slices;
  return b;
}

void TestWhole(const PairedRows& rows, std::span<const double> thresholds, Comparison& comparison,
               ThreadPool& pool, const Progress& progress) {
  TestDifferences(rows, thresholds, rows.size() <= kMostBootstrapRows, comparison.differences, pool,
                  progress);
  const auto accuracy = std::ranges::find(comparison.differences, "accuracy", &Difference::metric);
  if (accuracy == comparison.differences.end() || accuracy->test == PairedTest::kNone) return;
  const RateCells cells = CountRightAnswers(rows);
  comparison.a.only_right = cells[kHit][kMiss];
  comparison.b.only_right = cells[kMiss][kHit];
}

}  // namespace

Comparison Compare(const PredictionBatch& a, const PredictionBatch& b,
                   const ComparisonOptions& options, ThreadPool& pool, const Progress& progress) {
  ThresholdTarget{.value = options.precision}.Check();
  CheckBatch(a, pool);
  CheckBatch(b, pool);
  if (a.schema->multilabel != b.schema->multilabel)
    throw Error("Only one of the two is multilabel.");
  CheckSameRows(a, b);
  const EvaluationOptions shared = OptionsForOneView(*a.schema, *b.schema, options.evaluation);
  const std::string* only_class = OnlySharedClass(*a.schema, *b.schema);
  if (only_class != nullptr && shared.view == View::kTop1) {
    throw Error("One model tells only " + Quoted(*only_class) +
                    " from the rest, so the two share no top1 view.",
                "Leave out --view, and give both a score for that class.");
  }
  PredictionSchema sliced;
  Comparison comparison{{a.source, Evaluate(a, shared, pool)},
                        {b.source, Evaluate(WithSlicesOf(a, b, sliced), shared, pool)},
                        options.precision};
  if (a.schema->multilabel) {
    CompareTags(a, b, options.thresholds, comparison, pool);
    return comparison;
  }
  const Evaluation& of_a = comparison.a.evaluation;
  const Evaluation& of_b = comparison.b.evaluation;
  comparison.differences = ListDifferences(of_a, of_b);
  DropUnlikeFigures(*a.schema, *b.schema, comparison);
  for (const double threshold : options.thresholds) {
    AddRatesAt(of_a.At(threshold), of_b.At(threshold), comparison.differences);
  }
  if (!HasTrueClasses(a) || !HasTrueClasses(b)) {
    comparison.warnings.emplace_back(
        "Without true classes in both, nothing shows that the rows are in the same order.");
  }
  const bool weighted = of_a.weighted_rows || of_b.weighted_rows;
  PairedRows rows = {{}, {of_a.score_type, of_b.score_type}, of_a.view == View::kClass};
  pool.ParallelFor(2, [&](size_t i) {
    ChooseThresholdsOf(i == 0 ? comparison.a : comparison.b, options.precision);
    if (!weighted) rows.models[i] = JudgeRows(i == 0 ? a : b, shared);
  });
  if (weighted) {
    comparison.warnings.emplace_back("With weights there are no paired tests and no guarantee.");
  } else {
    TestWhole(rows, options.thresholds, comparison, pool, progress);
  }
  const PairedRows* tested = weighted ? nullptr : &rows;
  comparison.slices = CompareSlices(comparison, a, tested, options.thresholds, pool);
  if (only_class == nullptr) comparison.per_class = CompareClasses(comparison, a, b, tested);
  return comparison;
}

}  // namespace neural::metrics
