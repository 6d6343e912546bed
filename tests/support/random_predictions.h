#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "core/softmax.h"
#include "neural/core/predictions.h"
#include "neural/core/random.h"
#include "support/normal.h"

namespace neural::testing {

// The answers of a fairly good model, in three slices.
inline Predictions MakeRandomPredictions(size_t rows, size_t classes, ScoreKind kind,
                                         uint64_t seed) {
  Random random(seed);
  Predictions predictions = {{.score_kind = kind, .slice_names = {"x", "y", "z"}}};
  for (size_t i = 0; i < classes; ++i) predictions.schema.classes.push_back(std::to_string(i));
  predictions.score_columns = classes;
  for (size_t row = 0; row < rows; ++row) {
    const auto label = static_cast<int32_t>(random.Below(classes));
    std::vector<double> scores(classes);
    for (double& score : scores) score = 2 * Normal(random);
    scores[label] += 3;
    if (kind == ScoreKind::kProbability) Softmax(scores, scores);
    predictions.labels.push_back(label);
    predictions.scores.insert(predictions.scores.end(), scores.begin(), scores.end());
    predictions.slices.push_back(static_cast<int32_t>(random.Below(3)));
    predictions.lines.push_back(static_cast<int64_t>(row) + 2);
  }
  return predictions;
}

inline PredictionBatch RowsOf(const Predictions& predictions, size_t begin, size_t end) {
  const auto part = [=](auto values) {
    return values.empty() ? values : values.subspan(begin, end - begin);
  };
  PredictionBatch batch = predictions.Batch();
  batch.labels = part(batch.labels);
  batch.predictions = part(batch.predictions);
  batch.weights = part(batch.weights);
  batch.slices = part(batch.slices);
  batch.lines = part(batch.lines);
  batch.scores.data = predictions.scores.data() + begin * predictions.score_columns;
  batch.scores.rows = end - begin;
  return batch;
}

}  // namespace neural::testing
