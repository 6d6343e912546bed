#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/metrics/evaluator.h"

namespace neural::metrics {

// What the batches of one evaluation must have in common.
struct Form {
  Layout layout = Layout::kScorePerClass;
  ScoreKind score_kind = ScoreKind::kProbability;
  ScoreType score_type = ScoreType::kFloat64;
  // The classes that have a score: one a column, or the pair that one score stands for. Of
  // multilabel rows, the tags.
  std::vector<std::string> scored_classes;
  int32_t scored_class = 1;  // Of that pair, the one whose score is given.
  bool classes_are_ordered = true;
  bool has_scores = false;
  bool has_answers = true;  // False for one raw score alone, which names no predicted class.
  bool has_weights = false;
  bool has_slices = false;
  bool multilabel = false;
  bool has_predicted_tags = false;
  std::vector<std::string> slice_columns;  // Only where there are several.

  static Form Of(const PredictionBatch& batch);

  bool has_logits() const { return has_scores && score_kind == ScoreKind::kLogit; }
  bool has_probabilities() const { return has_scores && score_kind != ScoreKind::kRaw; }
  // The type of the scores that thresholds meet.
  ScoreType compared_type() const { return has_logits() ? ScoreType::kFloat64 : score_type; }

  // Throws an Error that says how `other` differs, if it does.
  void RequireSame(const Form& other) const;
};

// Throws Error for a threshold that cannot be meant for scores of this kind.
void CheckThreshold(double threshold, ScoreKind kind);

// A form, and the view that the options take of it.
struct ViewedForm : Form {
  // Throws Error where the form cannot give that view.
  ViewedForm(Form form, const EvaluationOptions& options);

  View view = View::kTop1;
  int32_t positive_class = -1;  // In View::kClass, an index into `scored_classes`; -1 for tags.
};

}  // namespace neural::metrics
