#include "neural/metrics/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "metrics/compare/paired_tests.h"
#include "metrics/compare/same_rows.h"
#include "metrics/rows/batch_checks.h"
#include "metrics/rows/row_verdicts.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

constexpr size_t kMostBootstrapRows = 1'000'000;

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

ComparedModel MeasureModel(const PredictionBatch& batch, const ComparisonOptions& options,
                           ThreadPool& pool) {
  ComparedModel model{batch.source, Evaluate(batch, options.evaluation, pool)};
  if (!model.evaluation.has_scores()) return model;
  model.empirical =
      ChooseThreshold(model.evaluation, {.value = options.precision, .empirical = true});
  if (!model.evaluation.weighted_rows) {
    model.guaranteed =
        ChooseThreshold(model.evaluation, {.value = options.precision, .advise = false});
  }
  return model;
}

std::vector<Difference> ListDifferences(const Evaluation& a, const Evaluation& b) {
  std::vector<Difference> differences = {
      {"accuracy", true, a.accuracy, b.accuracy},
      {"average_precision", true, a.areas.average_precision, b.areas.average_precision},
      {"roc_auc", true, a.areas.roc_auc, b.areas.roc_auc},
      {"aurc", false, a.aurc, b.aurc},
      {"augrc", false, a.augrc, b.augrc},
      {"balanced_accuracy", true, a.balanced_accuracy, b.balanced_accuracy},
      {"macro.f1", true, a.macro.f1, b.macro.f1},
      {"mcc", true, a.mcc, b.mcc},
      {"log_loss", false, a.log_loss, b.log_loss},
      {"brier", false, a.brier, b.brier},
      {"ece", false, a.ece, b.ece}};
  std::erase_if(differences,
                [](const Difference& one) { return std::isnan(one.a) && std::isnan(one.b); });
  return differences;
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

// Attaches a test to the named figure, if both models have that.
void RecordTest(const char* metric, PairedTest test, const Significance& significance,
                Comparison& comparison) {
  const auto found = std::ranges::find(comparison.differences, metric, &Difference::metric);
  if (found == comparison.differences.end() || std::isnan(found->difference())) return;
  found->test = test;
  found->interval = significance.interval;
  found->p_value = significance.p_value;
}

void TestAccuracies(std::span<const uint8_t> a, std::span<const uint8_t> b,
                    Comparison& comparison) {
  if (a.empty() || b.empty()) return;
  int64_t only_a = 0;
  int64_t only_b = 0;
  for (size_t row = 0; row < a.size(); ++row) {
    only_a += a[row] > b[row] ? 1 : 0;
    only_b += b[row] > a[row] ? 1 : 0;
  }
  comparison.a.only_right = only_a;
  comparison.b.only_right = only_b;
  RecordTest("accuracy", PairedTest::kMcNemar,
             McNemar(only_a, only_b, static_cast<int64_t>(a.size())), comparison);
}

void TestAreas(const std::array<RowVerdicts, 2>& verdicts, Comparison& comparison, ThreadPool& pool,
               const Progress& progress) {
  if (verdicts[0].ranks.empty() || verdicts[1].ranks.empty()) return;
  const bool resample = verdicts[0].ranks.size() <= kMostBootstrapRows;
  if (!resample) comparison.warnings.emplace_back("Above a million rows there is no bootstrap.");
  // In the top1 view each model has positives of its own, its right answers.
  const bool same_positives = comparison.a.evaluation.view == View::kClass;
  if (!resample && !same_positives) return;

  std::array<std::vector<RankedRow>, 2> ranked;
  pool.ParallelFor(
      2, [&](size_t i) { ranked[i] = RankRows(verdicts[i].ranks, verdicts[i].positive); });
  if (resample) {
    const BootstrapResult result = PairedBootstrap(ranked[0], ranked[1], pool, progress);
    RecordTest("average_precision", PairedTest::kBootstrap, result.average_precision, comparison);
    RecordTest("roc_auc", PairedTest::kBootstrap, result.roc_auc, comparison);
    RecordTest("aurc", PairedTest::kBootstrap, result.aurc, comparison);
    RecordTest("augrc", PairedTest::kBootstrap, result.augrc, comparison);
  }
  if (same_positives) {
    RecordTest("roc_auc", PairedTest::kDeLong, DeLong(ranked[0], ranked[1]), comparison);
  }
}

}  // namespace

Comparison Compare(const PredictionBatch& a, const PredictionBatch& b,
                   const ComparisonOptions& options, ThreadPool& pool, const Progress& progress) {
  ThresholdTarget{.value = options.precision}.Check();
  CheckBatch(a, pool);
  CheckBatch(b, pool);
  CheckSameRows(a, b);
  const ComparisonOptions shared{OptionsForOneView(*a.schema, *b.schema, options.evaluation),
                                 options.precision};
  const std::string* only_class = OnlySharedClass(*a.schema, *b.schema);
  if (only_class != nullptr && shared.evaluation.view == View::kTop1) {
    throw Error("One model tells only " + Quoted(*only_class) +
                    " from the rest, so the two share no top1 view.",
                "Leave out --view, and give both a score for that class.");
  }
  Comparison comparison{MeasureModel(a, shared, pool), MeasureModel(b, shared, pool),
                        options.precision};
  comparison.differences = ListDifferences(comparison.a.evaluation, comparison.b.evaluation);
  DropUnlikeFigures(*a.schema, *b.schema, comparison);
  if (!HasTrueClasses(a) || !HasTrueClasses(b)) {
    comparison.warnings.emplace_back(
        "Without true classes in both, nothing shows that the rows are in the same order.");
  }
  if (comparison.a.evaluation.weighted_rows || comparison.b.evaluation.weighted_rows) {
    comparison.warnings.emplace_back("With weights there are no paired tests and no guarantee.");
    return comparison;
  }
  const std::array verdicts = {JudgeRows(a, shared.evaluation), JudgeRows(b, shared.evaluation)};
  if (only_class == nullptr) TestAccuracies(verdicts[0].correct, verdicts[1].correct, comparison);
  TestAreas(verdicts, comparison, pool, progress);
  return comparison;
}

}  // namespace neural::metrics
