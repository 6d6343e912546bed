#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/metrics/curve.h"
#include "neural/metrics/outcomes.h"

namespace neural::metrics {

// How predictions become rows of (score, positive).
enum class View {
  kTop1,   // The row's highest score; positive when that class is the label.
  kClass,  // The score of one class; positive when the label is that class.
};

struct Interval {
  double lower = kUndefined;
  double upper = kUndefined;
};

struct ThresholdFigures {
  double threshold = 0;
  WeightedOutcomes outcomes;
  // Exact (Clopper-Pearson) 95% intervals; undefined with weights.
  Interval precision_interval;
  Interval recall_interval;
};

// One class against the rest, or an average over classes. Precision, recall and F1 go by the
// predicted class and take no threshold.
struct ClassFigures {
  double support = 0;  // Rows with this label.
  double precision = kUndefined;
  double recall = kUndefined;
  double f1 = kUndefined;
  double average_precision = kUndefined;
  double roc_auc = kUndefined;
  Interval average_precision_bounds;  // Only when bounded.
  Interval roc_auc_bounds;
};

struct ConfusionCell {
  int32_t label = 0;
  int32_t prediction = 0;
  double rows = 0;
};

// Rows whose top probability lies in (lower, upper].
struct CalibrationBin {
  double lower = 0;
  double upper = 0;
  double rows = 0;
  double confidence = kUndefined;  // Their mean top probability.
  double accuracy = kUndefined;
};

class Ranking;

// The figures of the view on one group of rows.
struct Slice {
  std::string name;
  int64_t rows = 0;
  double accuracy = kUndefined;
  Areas areas;  // Undefined when bounded.
  std::vector<ThresholdFigures> thresholds;
  // Where rows are sliced by several columns, that of this slice. `name` is then "column=value".
  std::string column;
  std::shared_ptr<const Ranking> ranking;  // Opaque: the rows behind Evaluation::At.
};

struct Mistake {
  std::string source;
  int64_t line = 0;
  int32_t label = -1;  // Both are -1 where the predictions name no classes.
  int32_t prediction = -1;
  double confidence = 0;
  std::string id;    // Empty where the rows have none.
  std::string unit;  // What `line` counts: "line", "row" or "record".
};

// What only rows with any number of tags have. A tag is predicted from a probability of 0.5, unless
// the rows have predicted tags.
struct MultilabelFigures {
  ClassFigures micro;                   // Of all pairs of a row and a tag together.
  double subset_accuracy = kUndefined;  // The share of rows with every tag right.
  double hamming_loss = kUndefined;     // The share of those pairs that are wrong.
  bool has_predicted_tags = false;
};

// The replies of a language model that gave no usable answer. Each counts as a wrong answer.
struct FailureCounts {
  int64_t failed = 0;
  int64_t refused = 0;
  int64_t cut_off = 0;
  int64_t off_list = 0;
};

class CurveTally;

// Everything measured on one set of predictions. What they cannot give is undefined or empty.
struct Evaluation {
  int64_t rows = 0;
  int64_t skipped_rows = 0;
  FailureCounts failures;
  std::vector<std::string> classes;
  ScoreKind score_kind = ScoreKind::kProbability;
  ScoreType score_type = ScoreType::kFloat64;
  bool weighted_rows = false;
  bool bounded = false;  // Areas come from a summary of fixed size, and lie within their bounds.

  View view = View::kTop1;
  std::optional<std::string> positive;  // The class of View::kClass.
  std::vector<ThresholdFigures> thresholds;
  Areas areas;
  Interval average_precision_bounds;  // Only when bounded.
  Interval roc_auc_bounds;
  double aurc = kUndefined;   // Area under the risk-coverage curve; lower is better.
  double augrc = kUndefined;  // The same for the share of all rows that are accepted and negative.

  double accuracy = kUndefined;
  double baseline_accuracy = kUndefined;  // Of always answering the commonest class.
  double balanced_accuracy = kUndefined;
  double mcc = kUndefined;
  std::map<int, double> top_k;  // For k of 2 and 5, given a score a class.

  double log_loss = kUndefined;
  double brier = kUndefined;
  double ece = kUndefined;
  std::vector<CalibrationBin> calibration;

  std::vector<ClassFigures> per_class;   // In the order of `classes`.
  ClassFigures macro;                    // Both leave out the classes where a figure is undefined.
  ClassFigures weighted;                 // By support.
  std::vector<ConfusionCell> confusion;  // The cells that are not 0, by label and then prediction.

  std::vector<Slice> slices;
  std::vector<Mistake> mistakes;  // The most confident first.
  std::vector<std::string> warnings;

  // Opaque: the ranked rows behind the calls below. Copies of an Evaluation share them.
  std::shared_ptr<const CurveTally> rankings;

  // The view on each class that has rows, with EvaluationOptions::by_class. Of multilabel rows,
  // always: each tag against the rest, in the order of `classes`.
  std::vector<Slice> by_class;

  // Set for multilabel rows. `classes` are then the tags, and the view pools all pairs of a row and
  // a tag. A slice's accuracy is its subset accuracy. A mistake has only a label, for a tag that
  // was missed, or only a prediction.
  std::optional<MultilabelFigures> multilabel;

  // What a policy records of the model's output, to decide later rows as these were measured.
  PredictionSchema output;

  // Whoever can tell that rows share an owner sets this. Reports then guarantee no threshold.
  bool has_related_rows = false;

  bool has_scores() const;

  // The view at any threshold. Throws Error without scores, for a threshold far outside 0..1 unless
  // scores are raw, and when bounded unless the threshold is one of `thresholds`.
  ThresholdFigures At(double threshold) const;

  // The same on each of `parts`, which are some of `slices` or of `by_class`.
  std::vector<ThresholdFigures> At(double threshold, std::span<const Slice> parts) const;

  // The curve of the view; empty without scores. When bounded it has a point a bin, each exact.
  Curve ViewCurve() const;

  // The curve of classes[index] against the rest; empty where that class has no score. With
  // logits its points are log-odds, shown through the sigmoid, so a threshold may differ in its
  // last bits from the row's probability and accept other rows. The same goes for the class
  // opposite a lone score. For a threshold to apply, take that class as `positive` and use
  // ViewCurve().
  Curve ClassCurve(size_t index) const;
};

}  // namespace neural::metrics
