#include "neural/metrics/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "certify/sample/sampling.h"
#include "compare/compared_parts.h"
#include "compare/compared_tags.h"
#include "compare/differences.h"
#include "compare/same_rows.h"
#include "compare/verdict.h"
#include "core/text.h"
#include "measure/rows/batch_checks.h"
#include "measure/rows/row_verdicts.h"
#include "neural/core/error.h"
#include "neural/metrics/certifier.h"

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

// Either file may have the columns that relate the rows. Those of A come first, and so prevail.
std::vector<TextColumn> KeptByEither(const PredictionBatch& a, const PredictionBatch& b) {
  std::vector<TextColumn> kept(a.kept.begin(), a.kept.end());
  kept.insert(kept.end(), b.kept.begin(), b.kept.end());
  return kept;
}

FoundKeys FindKeys(const PredictionBatch& rows, const ComparisonOptions& options) {
  if (options.independent) return {};
  RowKeys keys(options.group, std::nullopt);
  keys.Add(rows);
  return std::move(keys).Finish();
}

// Copies have no column that tells them, but they share both models' scores.
void GroupCopies(PairedRows& rows, Comparison& comparison) {
  const auto look_copied = [](const Evaluation& own) {
    return own.has_scores() && !own.bounded && LookCopied(own.ViewCurve(), own.score_kind);
  };
  if (!look_copied(comparison.a.evaluation) || !look_copied(comparison.b.evaluation)) return;
  const Groups& groups =
      rows.groups.emplace_back(GroupsByScore(rows.models[0].scores, rows.models[1].scores));
  const std::unordered_set<uint64_t> distinct(groups.begin(), groups.end());
  comparison.keys.push_back({RowKey::Kind::kScore, "", std::ssize(distinct)});
}

// As `neural threshold` would choose them. Only groups and unusual rows take a second look at the
// rows themselves.
void ChooseThresholdsOf(ComparedModel& model, const PredictionBatch& rows, bool has_keys,
                        const ComparisonOptions& options, const EvaluationOptions& view) {
  if (!model.evaluation.has_scores()) return;
  ThresholdTarget target = {
      .value = options.precision, .advise = false, .independent = options.independent};
  const bool weighted = model.evaluation.weighted_rows;
  target.empirical = weighted;
  ThreadPool one_thread(1);
  ThresholdChoice first;
  if (!weighted && (has_keys || !rows.unusual.empty() || !rows.failures.empty())) {
    Certifier certifier(view, target, {.group = options.group});
    certifier.Add(rows, one_thread);
    first = certifier.Certify(one_thread);
  } else {
    first = ChooseThreshold(model.evaluation, target);
  }
  target.empirical = true;
  model.empirical = ChooseThreshold(first, target, one_thread);
  model.empirical->evidence = first.evidence = nullptr;
  if (!weighted) model.guaranteed = std::move(first);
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
  const RateCells cells = CountRightAnswers(rows).cells();
  comparison.a.only_right = cells[kHit][kMiss];
  comparison.b.only_right = cells[kMiss][kHit];
}

}  // namespace

Comparison Compare(const PredictionBatch& a, const PredictionBatch& b,
                   const ComparisonOptions& options, ThreadPool& pool, const Progress& progress) {
  ThresholdTarget{.value = options.precision}.Check();
  if (options.group && options.independent) {
    throw Error("--group says that some rows belong together, and --independent that none do.",
                "Give only one of them.", "group");
  }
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
                "Leave out --view, and give both a score for that class.", "view");
  }
  PredictionSchema sliced;
  Comparison comparison{{a.source, Evaluate(a, shared, pool)},
                        {b.source, Evaluate(WithSlicesOf(a, b, sliced), shared, pool)},
                        options.precision};
  const std::vector<TextColumn> kept = KeptByEither(a, b);
  std::array with_kept = {a, b};
  for (PredictionBatch& batch : with_kept) batch.kept = kept;
  FoundKeys found = FindKeys(with_kept[0], options);
  comparison.keys = std::move(found.keys);
  const bool has_keys = !comparison.keys.empty();
  comparison.a.evaluation.has_related_rows = comparison.b.evaluation.has_related_rows = has_keys;
  if (a.schema->multilabel) {
    CompareTags(a, b, options.thresholds, found.groups, comparison, pool);
    comparison.verdict = VerdictOf(comparison);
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
  PairedRows rows = {
      {}, {of_a.score_type, of_b.score_type}, of_a.view == View::kClass, std::move(found.groups)};
  pool.ParallelFor(2, [&](size_t i) {
    ChooseThresholdsOf(i == 0 ? comparison.a : comparison.b, with_kept[i], has_keys, options,
                       shared);
    if (!weighted) rows.models[i] = JudgeRows(i == 0 ? a : b, shared);
  });
  if (weighted) {
    comparison.warnings.emplace_back("With weights there are no paired tests and no guarantee.");
  } else {
    if (!has_keys && !options.independent) GroupCopies(rows, comparison);
    TestWhole(rows, options.thresholds, comparison, pool, progress);
  }
  const PairedRows* tested = weighted ? nullptr : &rows;
  comparison.slices = CompareSlices(comparison, a, tested, options.thresholds, pool);
  if (only_class == nullptr) comparison.per_class = CompareClasses(comparison, a, b, tested);
  comparison.verdict = VerdictOf(comparison);
  return comparison;
}

}  // namespace neural::metrics
